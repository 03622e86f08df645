#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/rig/rig.hpp"
#include "load/resources/resources.hpp"

namespace animac {

// Line art as loaded, with its file if that was a mesh.
struct SourceShape {
  std::shared_ptr<const LineArt> lines;
  std::optional<std::filesystem::path> mesh;
  std::size_t blend = 0;
};

// A bone's line art, prepared for its blend shapes and skin weights. `weights` is their file,
// unless they are automatic. Throws Error.
std::shared_ptr<const LineArt> deformable(Resources& resources, const Rig& rig, std::size_t bone,
                                          const SourceShape& own,
                                          std::span<const SourceShape> others,
                                          const std::optional<std::filesystem::path>& weights);

}  // namespace animac
