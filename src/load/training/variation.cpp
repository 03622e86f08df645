#include "load/training/variation.hpp"

#include "core/motion/solve/skeleton.hpp"
#include "load/training/planting.hpp"

namespace animac::locomotion {
namespace {

constexpr double running_speed = 1.95;  // in metres a second

// What some frames of a take do on the whole.
struct Summary {
  Summary(const Take& take, std::size_t first, std::size_t end) {
    const auto frames = std::span(take.frames).first(end).subspan(first);
    const auto count = static_cast<double>(frames.size());
    const auto [slowest, fastest] = std::ranges::minmax_element(frames, {}, &Take::Frame::speed);
    const auto [right, left] = std::ranges::minmax_element(frames, {}, &Take::Frame::heading);
    for (const Take::Frame& frame : frames) speed += frame.speed / count;
    speed = std::max(speed, 0.1);
    length_s = count / rate_hz;
    cadence_hz = std::clamp((frames.back().phase - frames.front().phase) / length_s, 0.4, 3.0);
    is_steady = slowest->speed > 0.5 * fastest->speed;
    is_straight = left->heading - right->heading < 0.8;
  }

  double speed = 0, length_s, cadence_hz;
  bool is_steady, is_straight;
};

Take::Frame frame_between(const Take& take, double time) {
  const double held = std::clamp(time, 0.0, static_cast<double>(take.frames.size() - 1));
  const std::size_t before = std::min(static_cast<std::size_t>(held), take.frames.size() - 2);
  const double share = held - static_cast<double>(before);
  const Take::Frame &from = take.frames[before], &to = take.frames[before + 1];
  Take::Frame frame = share < 0.5 ? from : to;
  frame.root = glm::mix(from.root, to.root, share);
  frame.speed = std::lerp(from.speed, to.speed, share);
  frame.heading = std::lerp(from.heading, to.heading, share);
  frame.phase = std::lerp(from.phase, to.phase, share);
  frame.pose = mixed(from.pose, to.pose, share);
  frame.is_usable = from.is_usable && to.is_usable;
  return frame;
}

// People slow their steps less than they shorten them, and step quickly to start or to turn.
double cadence_for(const Summary& own, Course course, const Aim& aim) {
  const Course now = course;
  for (int i = 0; i < 4; ++i) course.advance(aim, 0.06);
  const double pace = std::max(now.speed, course.speed) / own.speed;
  const double turning = std::max(std::abs(now.turn_rate), std::abs(course.turn_rate));
  const double hurry =
      std::max(0.55 * ramp(turning, 0.3, 3), 0.3 * ramp(course.acceleration, 0.3, 2.5));
  return std::max(own.cadence_hz * std::pow(pace, 0.4), std::min(own.cadence_hz, 0.85) + hurry);
}

// Scales the whole movement about the standing pose. The hips drop about as the square of a stride.
BodyPose with_stride(const Take::Frame& frame, const BodyPose& standing, double stride) {
  BodyPose pose = mixed(standing, frame.pose, stride * ramp(frame.speed, -0.1, 0.5));
  const double drop = stride < 1 ? std::pow(stride, 1.7) : stride;
  pose[BodyPose::hips + 1] =
      static_cast<float>(std::lerp(standing[BodyPose::hips + 1], frame.pose[BodyPose::hips + 1],
                                   drop * ramp(frame.speed, 0, 0.6)));
  return pose;
}

// The body leans into an acceleration, and into a climb.
void lean(Take::Frame& frame, const glm::dvec3& acceleration) {
  constexpr double gravity = 9.8;
  glm::dvec3 tilt = acceleration / gravity;
  tilt *= 0.6 / std::sqrt(1 + 2 * glm::dot(tilt, tilt));
  BodyPose& pose = frame.pose;
  for (const std::size_t side : {0, 1})
    pose.set(BodyPose::sole(side), pose.vector(BodyPose::sole(side)) - 0.6 * leg_m * tilt);

  tilt.z *= tilt.z > 0 ? 1 : 0.4;
  tilt.z += frame.slope.z * (frame.slope.z > 0 ? 0.5 : 0.15) * ramp(frame.speed, 0, 1);
  const glm::dquat turn = rotation_between(upward, upward + tilt);
  for (const std::size_t part :
       {BodyPose::pelvis, BodyPose::spine, BodyPose::chest, BodyPose::arm(0), BodyPose::arm(1)})
    pose.set_turn(part, turn * pose.turn(part));
  pose.set_turn(BodyPose::head, partial_rotation(turn, 0.4) * pose.turn(BodyPose::head));
}

// The head looks where it will be going, and the chest follows it.
void look_ahead(Take::Frame& frame, double turn_rate) {
  for (const auto& [part, lead_s] : {std::pair(BodyPose::head, 0.14), {BodyPose::chest, 0.05}})
    frame.pose.set_turn(part, yawed(lead_s * turn_rate) * frame.pose.turn(part));
}

// A run that has been slowed to a walk is not how anyone walks, but for a moment.
void drop_slowed_frames(Take& take, double least_speed) {
  for (std::size_t i = 0; i < take.frames.size(); ++i) {
    const Trajectory trajectory = take.trajectory_at(i);
    take.frames[i].is_usable &=
        std::ranges::max(trajectory.points, {}, &Trajectory::Point::speed).speed > least_speed;
  }
}

}  // namespace

Variation random_variation(const Take& take, Random& random) {
  const std::size_t length = std::min(take.frames.size(), static_cast<std::size_t>(4 * rate_hz));
  Variation variation{.first = random.below(take.frames.size() - length + 1)};
  variation.end = variation.first + length;
  const Summary own(take, variation.first, variation.end);
  variation.from_pace = variation.to_pace = random.between(0.82, 1.14);
  variation.lag_s = random.between(0.25, 0.6);
  if (random.chance(0.5)) {
    const double size = random.between(2.5, 8);
    variation.hills = {size * random.between(0.03, steepest_hills), size, random.bits()};
  }
  if (!own.is_steady) return variation;

  const auto slower = [&] { return random.chance(0.45) ? 0 : random.between(0, 1); };
  const bool runs = own.speed > running_speed;
  if (!runs && random.chance(0.4)) variation.from_pace = variation.to_pace = slower();
  if (random.chance(0.5)) (random.chance(0.5) ? variation.from_pace : variation.to_pace) = slower();
  variation.pace_at_s = random.between(-0.4, own.length_s - 0.3);
  if (own.is_straight && random.chance(0.55)) {
    variation.turn = random.between(-3.1, 3.1);
    variation.turn_at_s =
        random.chance(0.5) ? variation.pace_at_s : random.between(-0.4, own.length_s - 0.3);
    variation.turn_for_s = random.chance(0.7) ? 0 : random.between(0.5, 4);
  }
  return variation;
}

Take varied(const Take& take, const Variation& variation, const BodyPose& standing) {
  constexpr double before = -2 * Trajectory::frames.front();
  const Summary own(take, variation.first, variation.end);
  const auto first = static_cast<double>(variation.first);
  const auto last = static_cast<double>(variation.end - 1);
  Course course{.speed = variation.from_pace * own.speed};
  double tempo = cadence_for(own, course, {course.speed}) / own.cadence_hz;
  double time = first - before * tempo;
  glm::dvec3 root(0);  // on the take's own ground

  Take out;
  std::size_t inner_first = 0, inner_end = 0;
  while (time <= last || out.frames.size() <= inner_end + Trajectory::frames.back()) {
    const double now_s = (static_cast<double>(out.frames.size()) - before) / rate_hz;
    const double turned = (now_s - variation.turn_at_s) / std::max(variation.turn_for_s, 1e-3);
    const Aim aim{
        own.speed * (now_s < variation.pace_at_s ? variation.from_pace : variation.to_pace),
        variation.turn * std::clamp(turned, 0.0, 1.0), variation.lag_s};
    course.advance(aim, 1 / rate_hz);
    tempo += 0.25 * (cadence_for(own, course, aim) / own.cadence_hz - tempo);
    const double pace = course.speed / own.speed, stride = pace / tempo;

    const double last_height = frame_between(take, time).root.y;
    time += tempo;
    Take::Frame& frame = out.frames.emplace_back(frame_between(take, time));
    if (time < first) inner_first = out.frames.size();
    if (time <= last) inner_end = out.frames.size();
    frame.is_usable &= time >= first && time <= last;
    frame.pose = with_stride(frame, standing, stride);
    for (double& height : frame.ground) height *= stride;
    frame.speed *= pace;
    frame.heading += course.heading;
    root += yawed(frame.heading) * forward * (frame.speed / rate_hz);
    root.y += stride * (frame.root.y - last_height);
    frame.root = root + variation.hills.height_at(root) * upward;
    frame.slope += yawed(-frame.heading) * variation.hills.slope_at(root);
    lean(frame, {frame.speed * course.turn_rate, 0, course.acceleration});
    look_ahead(frame, course.turn_rate);
  }
  plant_feet(std::span(out.frames).first(inner_end).subspan(inner_first), variation.hills);
  if (own.speed > running_speed && own.is_steady) drop_slowed_frames(out, 0.7 * own.speed);
  return out;
}

}  // namespace animac::locomotion
