#include "core/motion/clips/capture.hpp"

#include "core/base/maths.hpp"
#include "core/motion/clips/node_animation.hpp"

namespace animac {
namespace {

// A position channel replaces the offset, and rotations apply in the order of their channels.
Capture::Placed on_parent(const Capture::Joint& joint, const float* row) noexcept {
  Capture::Placed local{joint.offset, {1, 0, 0, 0}};
  const float* number = row + joint.first;
  for (const Capture::Channel channel : joint.channels) {
    const int axis = static_cast<int>(channel) % 3;
    if (channel < Capture::Channel::about_x) {
      local.place[axis] = *number;
    } else if (*number != 0) {
      const auto half = static_cast<float>(radians(*number) / 2);
      glm::dvec3 about(0);
      about[axis] = std::sin(half);
      local.turn *= glm::dquat(std::cos(half), about);
    }
    ++number;
  }
  return local;
}

}  // namespace

void Capture::sample(double frame, std::span<Placed> placed) const noexcept {
  if (keys) return keys->sample(frame * frame_s, joints, placed);
  frame = std::clamp(frame, 0.0, static_cast<double>(frames - 1));
  const auto before = static_cast<std::size_t>(frame + 1e-4);
  const double share = frame - static_cast<double>(before);
  const float* row = numbers.data() + before * columns;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    Placed local = on_parent(joints[i], row);
    if (share > 1e-4) {
      const Placed next = on_parent(joints[i], row + columns);
      local.place += share * (next.place - local.place);
      local.turn =
          local.turn * (1 - share) + next.turn * std::copysign(share, dot(local.turn, next.turn));
    }
    local.turn = glm::normalize(local.turn);
    const int parent = joints[i].parent;
    placed[i] = parent < 0 ? local
                           : Placed{placed[parent].place + placed[parent].turn * local.place,
                                    placed[parent].turn * local.turn};
  }
}

}  // namespace animac
