#include "core/motion/locomotion/walker.hpp"

#include "core/motion/solve/skeleton.hpp"

namespace animac::locomotion {
namespace {

constexpr double network_step_s = 1 / rate_hz;

glm::dvec3 velocity_of(double speed, double heading) noexcept {
  return {speed * std::sin(heading), 0, speed * std::cos(heading)};
}

// 1 if it has stopped and is to stay so, when no foot should fidget.
double stillness(const Trajectory& trajectory) noexcept {
  const Trajectory::Point &before = trajectory.points[Trajectory::now - 1],
                          &after = trajectory.points.back();
  return ramp(before.speed + after.speed + std::abs(after.heading - before.heading) / 2, 0.12,
              0.04);
}

}  // namespace

Walker::Walker(const GaitNetwork& network, const Setup& setup) noexcept
    : network_(network), setup_(setup) {
  restart(0);
}

void Walker::restart(double heading) noexcept {
  const double height = terrain().height_at(glm::dvec3(0));
  state_ = {.next = {.root = height * upward, .heading = heading, .pose = network_.standing},
            .course = {.heading = heading}};
  for (const std::size_t side : {0, 1}) {
    Foot& foot = state_.next.feet[side] = unlocked_foot(state_.next, side);
    foot.sole.y = terrain().height_at(foot.sole);
  }
  state_.last = state_.next;
  state_.past.fill({0, heading, height});
}

void Walker::advance(const Aim& aim, const Framing& framing, double step_s) noexcept {
  constexpr double most_steps = 20;  // a tape at a high speed may ask for any number
  state_.between += std::min(step_s * rate_hz, most_steps);
  while (state_.between >= 1) {
    state_.between -= 1;
    step(aim, framing);
  }
}

Walker::Frame Walker::frame() const noexcept {
  const Frame &last = state_.last, &next = state_.next;
  const double share = state_.between;
  Frame now{glm::mix(last.root, next.root, share), glm::mix(last.shown, next.shown, share),
            std::lerp(last.heading, next.heading, share), std::lerp(last.sink, next.sink, share),
            mixed(last.pose, next.pose, share)};
  for (const std::size_t side : {0, 1}) {
    const Foot &from = last.feet[side], &to = next.feet[side];
    now.feet[side] = {glm::mix(from.sole, to.sole, share), std::lerp(from.yaw, to.yaw, share),
                      std::lerp(from.pitch, to.pitch, share),
                      std::lerp(from.locked, to.locked, share),
                      std::lerp(from.least_bend, to.least_bend, share)};
  }
  return now;
}

void Walker::step(const Aim& asked, const Framing& framing) noexcept {
  const Aim aim = within_range(asked, framing);
  const BodyPose earlier = state_.last.pose;
  const Frame& last = state_.last = state_.next;
  Frame& next = state_.next;
  for (const std::size_t side : {0, 1}) ease_knee(side);
  state_.course.advance(aim, network_step_s);
  next.heading = state_.course.heading;
  next.root += network_step_s * velocity_of(state_.course.speed, next.heading);
  next.root.y = terrain().height_at(next.root);
  next.shown += framing.travel * (next.root - last.root);
  // What it cannot brake for, the ground slides for.
  const double edge = std::max(framing.range, glm::length(level_part(last.shown)));
  if (const double out = glm::length(level_part(next.shown)); framing.range > 0 && out > edge)
    next.shown -= (1 - edge / out) * level_part(next.shown);

  std::shift_right(state_.past.begin(), state_.past.end(), 1);
  state_.past.front() = {state_.course.speed, next.heading, next.root.y};
  const Trajectory trajectory = trajectory_for(aim);
  Prediction prediction = network_.predict(earlier, last.pose, state_.phase, trajectory);
  for (double& contact : prediction.contacts) contact = std::max(contact, stillness(trajectory));
  next.pose = prediction.pose;
  state_.phase += prediction.phase_step;
  state_.phase -= std::floor(state_.phase);
  for (const std::size_t side : {0, 1}) move_foot(side, prediction);
  sink_hips();
}

// It slows as it nears the edge of its range, and turns to go along it.
Aim Walker::within_range(Aim aim, const Framing& framing) const noexcept {
  if (framing.range <= 0 || framing.travel <= 0) return aim;
  const glm::dvec3 shown = level_part(state_.next.shown);
  const glm::dvec3 outward = unit_or_zero(shown);
  const double room = std::max(framing.range - glm::length(shown), 0.0) / framing.travel;
  glm::dvec3 velocity = velocity_of(aim.speed, aim.heading);
  velocity -= outward * std::max(glm::dot(velocity, outward) - room / (2 * aim.lag_s), 0.0);
  aim.speed = glm::length(velocity);
  aim.heading += ramp(aim.speed, 0, 0.3) *
                 std::remainder(std::atan2(velocity.x, velocity.z) - aim.heading, radians(360));
  return aim;
}

Trajectory Walker::trajectory_for(const Aim& aim) const noexcept {
  constexpr int stride = 3;  // frames, of which every time to come is a multiple
  Course course = state_.course;
  glm::dvec3 place = state_.next.root;
  Trajectory trajectory{.slope = yawed(-course.heading) * terrain().slope_at(place)};
  int reached = 0;
  for (std::size_t i = 0; i < Trajectory::frames.size(); ++i) {
    const int frame = Trajectory::frames[i];
    for (; reached < frame; reached += stride) {
      course.advance(aim, stride * network_step_s);
      place += stride * network_step_s * velocity_of(course.speed, course.heading);
    }
    trajectory.points[i] =
        frame <= 0 ? state_.past[-frame]
                   : Trajectory::Point{course.speed, course.heading, terrain().height_at(place)};
  }
  return trajectory;
}

// Its height is left at 0.
Walker::Foot Walker::unlocked_foot(const Frame& frame, std::size_t side) const noexcept {
  const glm::dvec3 sole =
      frame.pose.vector(BodyPose::sole(side)) + left_sign(side) * setup_.wider_m * leftward;
  return {level_part(frame.root + yawed(frame.heading) * sole),
          frame.heading + frame.pose[BodyPose::foot_yaw(side)],
          frame.pose[BodyPose::foot_pitch(side)]};
}

// That foot lands at 0.
double Walker::cycle_of(std::size_t side) const noexcept {
  return std::fmod(state_.phase + (side == 0 ? 0 : 0.5), 1.0);
}

// From the hip to the ankle, in the root's axes.
glm::dvec3 Walker::leg_span(std::size_t side) const noexcept {
  const Frame& next = state_.next;
  const Foot& foot = next.feet[side];
  const glm::dvec3 ankle = foot.sole + terrain().tilt_at(foot.sole) * yawed(foot.yaw) *
                                           FootShape().ankle_offset(foot.pitch, 0);
  return yawed(-next.heading) * (ankle - next.root) - next.pose.hip(side);
}

// A foot in the air may be out of its leg's reach, and the knee would then snap straight and back.
// So a knee loses only a share of its bend in each frame, and one that trails is kept bent.
void Walker::ease_knee(std::size_t side) noexcept {
  constexpr double kept_share = 0.72, trailing_bend = 0.45;
  const glm::dvec3 span = leg_span(side) + state_.next.sink * upward;
  double& least = state_.next.feet[side].least_bend;
  least = std::max(kept_share * std::max(least, knee_bend(span)),
                   trailing_bend * ramp(span.z, -0.1, -0.3));
}

// `miss` is how far the foot is from where the network has it. One that is out of place steps when
// its turn comes, and one that would drag the hips down steps at once. Either lands with the phase.
void Walker::update_lock(std::size_t side, const Prediction& prediction, double miss) noexcept {
  constexpr double swing_from = 0.6, swing_to = 0.95;  // of the foot's own cycle
  const double most_change = std::lerp(0.15, 0.3, ramp(state_.course.speed, 0, 0.8));
  const double cycle = cycle_of(side);
  const bool has_turn = cycle >= swing_from && cycle - prediction.phase_step < swing_from;
  Foot& foot = state_.next.feet[side];
  const glm::dvec3 span = leg_span(side);
  const bool is_left_behind = span.z < -0.15 && glm::length(span) > 1.025 * leg_m;
  bool& must_step = state_.must_step[side];
  must_step |= (has_turn && miss > 0.06) || (foot.locked > 0.5 && (is_left_behind || miss > 0.35));
  must_step &= cycle > 0.1 && cycle < swing_to;
  // In a sudden turn the network may claim a contact for a foot that it holds high.
  const double contact = ramp(prediction.contacts[side], 0.3, 0.7) *
                         ramp(prediction.pose[BodyPose::sole(side) + 1], 0.09, 0.04);
  const double wanted = must_step || miss > 0.6 ? 0 : contact;
  foot.locked += std::clamp(wanted - foot.locked, -most_change, most_change);
}

// In the air it moves as the network's foot does, and closes any gap that its lock has left.
void Walker::move_foot(std::size_t side, const Prediction& prediction) noexcept {
  constexpr double closing_share = 0.15;
  const Foot was = unlocked_foot(state_.last, side);
  const Foot wanted = unlocked_foot(state_.next, side);
  const double lift = prediction.pose[BodyPose::sole(side) + 1];
  Foot& foot = state_.next.feet[side];
  if (!setup_.locks_feet) {
    foot = {wanted.sole + (terrain().height_at(wanted.sole) + lift) * upward, wanted.yaw,
            wanted.pitch, prediction.contacts[side]};
    return;
  }
  const glm::dvec3 gap = level_part(was.sole - foot.sole);
  const double yaw_gap = was.yaw - foot.yaw;
  const double miss = glm::length(gap) + 0.25 * std::abs(yaw_gap);
  update_lock(side, prediction, miss);
  const double free = 1 - foot.locked;
  const glm::dvec3 moved = free * (wanted.sole - was.sole + closing_share * gap);
  const double turned = free * (wanted.yaw - was.yaw + closing_share * yaw_gap);
  foot.sole += moved;
  foot.yaw += turned;
  const double speed = rate_hz * (glm::length(moved) + FootShape().ball * std::abs(turned));
  // A lock lets go more abruptly than a recorded foot sets off, so this one must rise sooner.
  foot.sole.y = terrain().height_at(foot.sole) + std::max(free * lift, least_lift(2 * speed));
  foot.pitch = wanted.pitch;
  foot.pitch += heel_lift(leg_span(side));
}

// In a walk they start before a foot lands, and rise again slowly, or each step would jolt.
void Walker::sink_hips() noexcept {
  Frame& next = state_.next;
  double needed = 0;
  for (const std::size_t side : {0, 1}) {
    const double drop = std::min(drop_to_reach(leg_span(side), leg_m), leg_m / 4);
    const double landing = ramp(cycle_of(side), 0.78, 0.95) * next.feet[1 - side].locked;
    needed = std::max(needed, std::max(next.feet[side].locked, landing) * drop);
  }
  next.sink += (needed > next.sink ? 0.5 : 0.14) * (needed - next.sink);
}

// The ground may have changed, so heights are kept as they were above it.
void Walker::migrate_from(const Walker& old) noexcept {
  state_ = old.state_;
  const auto rise_at = [&](const glm::dvec3& place) {
    return terrain().height_at(place) - old.terrain().height_at(place);
  };
  for (Trajectory::Point& point : state_.past) point.height += rise_at(state_.next.root);
  for (Frame* frame : {&state_.last, &state_.next}) {
    frame->root.y += rise_at(frame->root);
    for (Foot& foot : frame->feet) foot.sole.y += rise_at(foot.sole);
  }
}

void Walker::archive(StateArchive& state) {
  Course& course = state_.course;
  state(state_.between, state_.phase, course.speed, course.acceleration, course.heading,
        course.turn_rate, state_.must_step[0], state_.must_step[1]);
  for (Frame* frame : {&state_.last, &state_.next}) {
    state(frame->root, frame->shown, frame->heading, frame->sink);
    for (float& number : frame->pose.numbers) state(number);
    for (Foot& foot : frame->feet)
      state(foot.sole, foot.yaw, foot.pitch, foot.locked, foot.least_bend);
  }
  for (Trajectory::Point& point : state_.past) state(point.speed, point.heading, point.height);
  if (state.restores()) state_.between = std::clamp(state_.between, 0.0, 1.0);
}

}  // namespace animac::locomotion
