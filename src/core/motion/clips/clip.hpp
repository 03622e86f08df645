#pragma once

#include "core/motion/clips/capture_analysis.hpp"
#include "core/rig/rig.hpp"

namespace animac {

inline constexpr std::size_t max_clips = 64;

// How a capture's joints move a figure's bones.
struct Retarget {
  struct BoneMap {
    std::size_t bone;
    std::size_t frame;     // the joint that it turns with
    std::size_t from, to;  // the joints that it points between, if they differ
    glm::dquat basis;      // from that joint's axes to its own
    double length = 0;     // for each of the file's units between those; 0 leaves its own
  };

  std::shared_ptr<const CaptureAnalysis> analysis;
  std::vector<BoneMap> bone_maps;
  std::vector<std::size_t> roots;     // the bones that carry the figure about
  std::array<std::size_t, 2> anchor;  // they follow the middle of these joints,
  double scale = 1;
  double rise = 0;  // from the height of that, with the figure at rest, to its floor
};

// Motion capture for a figure. The nth has the rig's nth clip's values.
struct Clip {
  AssetRef file;
  std::optional<int> up;
  double from_s = 0;
  double to_s = HUGE_VAL;
  std::vector<std::pair<std::size_t, AssetRef>> map;  // bones, and the joints that they end at

  // The figure: some bones in a row, whose names start alike.
  std::size_t first_bone = 0;
  std::size_t bones = 0;
  std::size_t prefix = 0;

  Retarget fit;  // once the file has been read

  // Each frame lasts a frame's time, the last too.
  double length_s() const noexcept {
    const Capture& capture = *fit.analysis->capture;
    return std::min(to_s, static_cast<double>(capture.frames) * capture.frame_s) - from_s;
  }
};

// By names if the figure is the capture's own, or else as one person copies another. Throws Error
// if nothing fits.
Retarget retarget_clip(const Rig& rig, const Clip& clip,
                       std::shared_ptr<const CaptureAnalysis> analysis);

}  // namespace animac
