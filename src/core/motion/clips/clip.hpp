#pragma once

#include "core/motion/clips/capture_analysis.hpp"
#include "core/rig/rig.hpp"

namespace animac {

struct Character;

inline constexpr std::size_t max_clips = 64;

// How a capture's joints move a figure's bones.
struct Retarget {
  struct BoneMap {
    std::size_t bone;
    std::size_t frame;     // the joint that it rotates with
    std::size_t from, to;  // the joints that it points between, if they differ
    glm::dquat basis;      // from that joint's axes to its own
    double length = 0;     // per file unit between those; 0 keeps its own
  };

  // A bone of no length that is moved to a joint by its offset.
  struct Offset {
    std::size_t bone, joint;
    int base_bone = navel;  // its parent, which starts at `base_joint`
    std::size_t base_joint = 0;
  };

  // A bone whose radius follows a joint's scale.
  struct Scaling {
    std::size_t bone, joint;
    glm::dmat3 axes;  // the bone's, in the joint's, with its scale at rest divided out
    bool sets_length;
  };

  struct Morph {
    std::size_t blend, curve;
  };

  std::shared_ptr<const CaptureAnalysis> analysis;
  std::vector<BoneMap> bone_maps;
  std::vector<std::size_t> roots;     // the bones that translate the figure
  std::array<std::size_t, 2> anchor;  // the roots follow these joints' midpoint
  double scale = 1;
  double rise = 0;  // from that point's height at rest to the floor

  // For a model's animation.
  std::vector<Offset> offsets;
  std::vector<Scaling> scalings;
  std::vector<Morph> morphs;
  glm::dvec3 home{0};  // where the body stays if it does not travel, in the file's units
};

// Motion capture for a figure. The nth clip uses the parameters of the rig's nth clip.
struct Clip {
  AssetRef file;
  AssetRef animation;  // which of a model's; with none, its first
  std::optional<int> up;
  double from_s = 0;
  double to_s = HUGE_VAL;
  std::vector<std::pair<std::size_t, AssetRef>> map;  // bones, and the joints that they end at

  // The figure: consecutive bones whose names share a prefix.
  std::size_t first_bone = 0;
  std::size_t bones = 0;
  std::size_t prefix = 0;

  Retarget fit;  // once the file has been read

  // The last frame lasts a whole frame time too.
  double length_s() const noexcept {
    const Capture& capture = *fit.analysis->capture;
    return std::min(to_s, static_cast<double>(capture.frames) * capture.frame_s) - from_s;
  }
};

// Matches joints by name if the figure was imported from the capture, or else by body part.
// `character` is for a figure that wears a model, and `is_its_own` if the clip is from that. Throws
// Error if nothing matches.
Retarget retarget_clip(const Rig& rig, const Clip& clip,
                       std::shared_ptr<const CaptureAnalysis> analysis,
                       const Character* character = nullptr, bool is_its_own = false);

}  // namespace animac
