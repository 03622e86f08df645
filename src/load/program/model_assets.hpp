#pragma once

#include "load/import/model/bones.hpp"
#include "load/resources/resources.hpp"

namespace animac {

struct LoadedModel {
  Model model;
  std::string file;
  std::string version;  // of that and of its buffers
  std::uint32_t hash = 0;
};

// A model on a bone.
struct WornModel {
  std::size_t bone;
  std::shared_ptr<const LoadedModel> source;
  Character character;  // with no joints, unless the skin follows its own weights
  std::shared_ptr<const LineArt> art;
};

// All of these throw Error, and do no work again that is still in the cache.

std::shared_ptr<const LoadedModel> load_model(Resources& resources,
                                              const std::filesystem::path& path);

// Whether a bone asks for its model's own weights or morph targets. It can then have no others.
bool deforms_as_modelled(const Rig& rig, std::size_t bone);

// The `r` of the bones that move the model then thickens it, so they lose any skin of their own.
WornModel wear_model(Resources& resources, std::shared_ptr<const LoadedModel> source, Rig& rig,
                     std::size_t bone, std::vector<Diagnostic>& warnings);

std::shared_ptr<const CaptureAnalysis> load_animation(
    Resources& resources, const std::shared_ptr<const LoadedModel>& source, const Clip& clip);

// Fits a clip to the figure, and to the model that it wears. `source` is the clip's, or null.
Retarget fit_clip(const Rig& rig, const Clip& clip, std::shared_ptr<const CaptureAnalysis> analysis,
                  const LoadedModel* source, std::span<const WornModel> worn);

}  // namespace animac
