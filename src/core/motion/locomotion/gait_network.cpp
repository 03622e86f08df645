#include "core/motion/locomotion/gait_network.hpp"

namespace animac::locomotion {
namespace {

// The outputs are added to this filter of the last two poses, which carries some of a movement on,
// and lets any error die away without ringing.
float carried_on(float earlier, float last) noexcept {
  constexpr float pole = 0.73F;
  return 2 * pole * last - pole * pole * earlier;
}

}  // namespace

GaitNetwork::Inputs GaitNetwork::inputs_for(const BodyPose& pose,
                                            const Trajectory& trajectory) noexcept {
  Inputs numbers;
  auto next = std::ranges::copy(pose.numbers, numbers.begin()).out;
  const Trajectory::Point& here = trajectory.points[Trajectory::now];
  for (const Trajectory::Point& point : trajectory.points) {
    const bool is_here = &point == &here;
    *next++ = static_cast<float>(point.speed);
    *next++ = static_cast<float>(is_here ? trajectory.slope.x : point.heading - here.heading);
    *next++ = static_cast<float>(is_here ? trajectory.slope.z : point.height - here.height);
  }
  return numbers;
}

GaitNetwork::Outputs GaitNetwork::outputs_for(const BodyPose& earlier, const BodyPose& pose,
                                              const Prediction& next) noexcept {
  Outputs numbers;
  for (std::size_t i = 0; i < BodyPose::size; ++i)
    numbers[i] = next.pose.numbers[i] - carried_on(earlier.numbers[i], pose.numbers[i]);
  numbers[BodyPose::size] = static_cast<float>(next.phase_step);
  for (const std::size_t side : {0, 1})
    numbers[BodyPose::size + 1 + side] = static_cast<float>(next.contacts[side]);
  return numbers;
}

Prediction GaitNetwork::predict(const BodyPose& earlier, const BodyPose& pose, double phase,
                                const Trajectory& trajectory) const noexcept {
  Inputs in = inputs_for(pose, trajectory);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = inputs[i].normalised(in[i]);
  Outputs out;
  layers.run(phase, in, out);
  for (std::size_t i = 0; i < out.size(); ++i)
    out[i] = outputs[i].held(outputs[i].mean + outputs[i].deviation * out[i]);

  Prediction next{.phase_step = out[BodyPose::size],
                  .contacts = {out[BodyPose::size + 1], out[BodyPose::size + 2]}};
  for (std::size_t i = 0; i < BodyPose::size; ++i)
    next.pose[i] = inputs[i].held(carried_on(earlier.numbers[i], pose.numbers[i]) + out[i]);
  return next;
}

}  // namespace animac::locomotion
