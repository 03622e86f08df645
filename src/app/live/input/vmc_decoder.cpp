#include "app/live/input/vmc_decoder.hpp"

#include <algorithm>
#include <cmath>

#include "core/motion/live/face_map.hpp"

namespace animac {
namespace {

// Reads a name and then so many numbers. Null if they are not there, or not sane.
const std::string_view* named_numbers(std::span<const OscArgument> arguments,
                                      std::span<double> numbers) {
  if (arguments.size() <= numbers.size()) return nullptr;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const double* number = std::get_if<double>(&arguments[i + 1]);
    if (number == nullptr || !(std::abs(*number) <= max_vmc_distance)) return nullptr;
    numbers[i] = *number;
  }
  return std::get_if<std::string_view>(&arguments.front());
}

}  // namespace

bool VmcDecoder::receive(const OscMessage& message) {
  if (message.address == "/VMC/Ext/Bone/Pos") return receive_joint(message.arguments, false);
  if (message.address == "/VMC/Ext/Root/Pos") return receive_joint(message.arguments, true);
  if (message.address == "/VMC/Ext/Blend/Val") return receive_blend(message.arguments);
  if (message.address == "/VMC/Ext/OK") {
    constexpr std::size_t tracking = 3;
    is_lost_ =
        message.arguments.size() > tracking && message.arguments[tracking] == OscArgument(0.0);
  }
  return true;
}

// Unity's axes are left-handed, and become ours when X is reversed.
bool VmcDecoder::receive_joint(std::span<const OscArgument> arguments, bool is_root) {
  std::array<double, 7> numbers{};
  const std::string_view* name = named_numbers(arguments, numbers);
  const auto [x, y, z, qx, qy, qz, qw] = numbers;
  const glm::dquat turn(qw, qx, -qy, -qz);
  if (name == nullptr || std::abs(glm::length(turn) - 1) > 0.5) return false;
  if (is_lost_) return true;

  const TrackedPose::Joint sent{{-x, y, z}, glm::normalize(turn)};
  if (is_root) {
    pose_.root = sent;
  } else if (const std::size_t joint = humanoid::index_of(*name); joint < pose_.joints.size()) {
    pose_.joints[joint] = sent;
    // A tracker of hands alone has nothing to say of the arms.
    if (!name->ends_with("Proximal")) ++pose_.updates[humanoid::joints[joint].part];
  }
  return true;
}

bool VmcDecoder::receive_blend(std::span<const OscArgument> arguments) {
  double value = 0;
  const std::string_view* name = named_numbers(arguments, {&value, 1});
  if (name == nullptr) return false;
  if (is_lost_) return true;

  const std::uint32_t key = face_key(*name);
  const auto known = std::span(pose_.face).first(pose_.face_values);
  const auto slot = static_cast<std::size_t>(
      std::ranges::find(known, key, &TrackedPose::FaceValue::key) - known.begin());
  if (slot == max_face_values) return true;
  if (slot == pose_.face_values) pose_.face[pose_.face_values++] = {key, twin_face_key(*name)};
  pose_.face[slot].value = static_cast<float>(std::clamp(value, 0.0, 1.0));
  ++pose_.updates[face_part];
  return true;
}

void VmcDecoder::forget() noexcept {
  pose_ = {.updates = pose_.updates};
  is_lost_ = false;
}

}  // namespace animac
