#pragma once

#include "core/motion/live/tracked_pose.hpp"
#include "devices/osc/packet.hpp"

namespace animac {

inline constexpr double max_vmc_distance = 1e5;

// Builds a pose from the messages of the Virtual Motion Capture protocol.
class VmcDecoder {
 public:
  // False if the message is malformed, and then nothing changes. As the protocol asks, unknown
  // addresses, unknown bones and surplus arguments are no fault.
  bool receive(const OscMessage& message);

  // For another sender, which may have other bones.
  void forget() noexcept;

  const TrackedPose& pose() const noexcept { return pose_; }

 private:
  bool receive_joint(std::span<const OscArgument> arguments, bool is_root);
  bool receive_blend(std::span<const OscArgument> arguments);

  TrackedPose pose_;
  bool is_lost_ = false;  // so says the tracker, though it goes on sending
};

}  // namespace animac
