#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/rig/rig.hpp"

namespace animac {

// Line art as it was read, and from where if that was a mesh.
struct SourceShape {
  std::shared_ptr<const LineArt> lines;
  std::optional<std::filesystem::path> mesh;
  std::size_t blend = 0;
};

// A bone's line art, made ready for its blends and its weights. `weights` is their file, if they
// are not automatic. Throws Error.
std::shared_ptr<const LineArt> deformable(const Rig& rig, std::size_t bone, const SourceShape& own,
                                          std::span<const SourceShape> others,
                                          const std::optional<std::filesystem::path>& weights);

}  // namespace animac
