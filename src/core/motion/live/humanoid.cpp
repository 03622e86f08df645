#include "core/motion/live/humanoid.hpp"

namespace animac::humanoid {

// The joints have no names, so that no figure is taken for one that was imported from them.
std::shared_ptr<const CaptureAnalysis> t_pose() {
  Capture capture{.frames = 1, .frame_s = 1};
  for (const Joint& joint : joints) {
    capture.joints.push_back(
        {.parent = joint.parent, .offset = joint.offset(), .part = std::string(joint.name)});
  }
  return std::make_shared<const CaptureAnalysis>(
      std::make_shared<const Capture>(std::move(capture)), 1);
}

}  // namespace animac::humanoid
