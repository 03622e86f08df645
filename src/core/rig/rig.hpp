#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/rig/artwork.hpp"
#include "core/rig/effect.hpp"
#include "core/rig/joint_constraints.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

inline constexpr std::size_t max_bones = 4096;
inline constexpr std::size_t max_profile_points = 1024;
inline constexpr std::size_t max_warps = 256;
inline constexpr std::size_t max_warps_on_bone = 16;
inline constexpr std::size_t max_tones = 16;
inline constexpr std::size_t max_modulators = 32;
inline constexpr std::size_t max_blends = 256;
inline constexpr int navel = -1;  // the parent of a root bone

// What never changes about a bone. Its angles, length and radius are parameters.
struct Bone {
  std::string name;
  int parent = navel;             // an index into the rig's bones, earlier or later
  std::vector<float> profile{1};  // evenly spaced multipliers of r, none negative
  ArtworkSpec artwork_spec;
  JointConstraints constraints;

  bool operator==(const Bone&) const = default;
};

// Adds audio to some parameters at every sample. Its depth is a parameter.
struct Modulator {
  int input = 0;  // counted from 1; 0 is the mean of the first two
  std::vector<ParamId> targets;
};

// Another shape for one bone, which it morphs toward by a blend's weight.
struct BlendShape {
  std::size_t bone = 0;
  std::vector<float> profile;  // or none
  AssetRef art;                // or none
  AssetRef morph;              // a morph target of the bone's model, or none

  bool operator==(const BlendShape&) const = default;
};

// The figure as data.
class Rig {
 public:
  Rig() : Rig(std::vector<Bone>{}) {}
  // Every value starts at its default. Throws Error if a parent is missing or its own ancestor.
  explicit Rig(std::vector<Bone> bones, std::vector<std::string> oscillator_names = {},
               std::vector<std::string> follower_names = {});
  // The bone names in `others` are ignored.
  Rig(MemberNames others, std::vector<Bone> bones);

  // In the order they were written. Each profile has two points or more.
  const std::vector<Bone>& bones() const noexcept { return bones_; }
  const std::vector<std::string>& bone_names() const noexcept { return params_.bone_names(); }
  // Indices of the bones, depth first: each comes after its parent and before its parent's next.
  const std::vector<std::size_t>& parents_first() const noexcept { return parents_first_; }
  // Whether `bone` is `root` or one of its descendants.
  bool is_in_limb(std::size_t bone, std::size_t root) const noexcept {
    return limbs_[bone].first >= limbs_[root].first && limbs_[bone].first < limbs_[root].end;
  }
  // `root` and its descendants, parents first.
  std::span<const std::size_t> limb(std::size_t root) const noexcept {
    return std::span(parents_first_).first(limbs_[root].end).subspan(limbs_[root].first);
  }
  const ParamTable& params() const noexcept { return params_; }

  // One for each bone. The loader reads the files and sets these.
  const std::vector<Artwork>& artwork() const noexcept { return artwork_; }
  void set_artwork(std::size_t bone, Artwork artwork) { artwork_[bone] = std::move(artwork); }
  // For a bone whose `r` thickens a model's skin instead.
  void remove_skin(std::size_t bone) { bones_[bone].profile = {0, 0}; }

  // The bone whose pictures each warp moves.
  const std::vector<std::size_t>& warped_bones() const noexcept { return warped_bones_; }
  void set_warped_bone(std::size_t warp, std::size_t bone) { warped_bones_[warp] = bone; }

  const std::vector<Modulator>& modulators() const noexcept { return modulators_; }
  void set_modulator(std::size_t i, Modulator modulator) { modulators_[i] = std::move(modulator); }

  // One for each blend.
  const std::vector<BlendShape>& blend_shapes() const noexcept { return blend_shapes_; }
  void set_blend_shape(std::size_t blend, BlendShape shape) {
    blend_shapes_[blend] = std::move(shape);
  }

  // In the order that they act.
  const std::vector<Effect>& effects() const noexcept { return effects_; }
  void set_effect(std::size_t i, Effect effect) { effects_[i] = std::move(effect); }

  // The rest values: the parameters before anything moves them.
  const Values& rest() const noexcept { return rest_; }
  void set_rest(ParamId id, double value) { rest_[id] = params_.spec(id).constrain(value); }

 private:
  struct Limb {
    std::size_t first, end;  // in `parents_first_`
  };

  std::vector<Bone> bones_;
  std::vector<std::size_t> parents_first_;
  std::vector<Limb> limbs_;
  ParamTable params_;
  Values rest_;
  std::vector<Artwork> artwork_;
  std::vector<std::size_t> warped_bones_;
  std::vector<Modulator> modulators_;
  std::vector<BlendShape> blend_shapes_;
  std::vector<Effect> effects_;
};

}  // namespace animac
