#include "load/training/planting.hpp"

#include "core/motion/locomotion/walker.hpp"
#include "core/rig/angles.hpp"
#include "core/rig/rotation.hpp"
#include "load/training/footsteps.hpp"
#include "load/training/smoothing.hpp"

namespace animac::locomotion {
namespace {

// A sole's place in the world, with its lift for a height, and then its yaw.
using Placing = glm::dvec4;

double travel_of(const Placing& way) {
  return glm::length(level_part(way)) + FootShape().ball * std::abs(way.w);
}

std::vector<Placing> planted(std::vector<Placing> foot, std::span<const Stance> stances) {
  std::vector<Placing> shifts(foot.size(), Placing(0));
  for (const auto [first, end] : stances) {
    Placing mean(0);
    for (std::size_t i = first; i < end; ++i) mean += foot[i] / static_cast<double>(end - first);
    mean.y = 0;
    for (std::size_t i = first; i < end; ++i) shifts[i] = mean - foot[i];
  }
  fill_swings(shifts, stances);
  for (std::size_t i = 0; i < foot.size(); ++i) foot[i] += shifts[i];
  return smoothed(foot, 0.7);
}

// Makes each swing clear the ground, and returns the contacts.
std::vector<double> lift_swings(std::vector<Placing>& foot, std::vector<bool> is_down) {
  constexpr double least_arch_m = 0.045;
  std::vector<double> speeds, contacts(foot.size(), 1);
  for (std::size_t i = 0; i < foot.size(); ++i)
    speeds.push_back(rate_hz * travel_of(change_at(foot, i)));
  is_down.flip();
  for (const auto [first, end] : stances_in(is_down)) {
    const double fastest = std::ranges::max(std::span(speeds).first(end).subspan(first));
    const bool is_whole = first > 0 && end < foot.size();
    for (std::size_t i = first; i < end; ++i) {
      const double done = static_cast<double>(i + 1 - first) / static_cast<double>(end + 1 - first);
      const double arch = is_whole ? std::pow(std::sin(radians(180 * done)), 2) : 0;
      foot[i].y = std::max(foot[i].y, least_arch_m * arch * ramp(fastest, 0.05, 0.45));
      contacts[i] = ramp(fastest, 0.2, 0.05);
    }
  }
  for (std::size_t i = 0; i < foot.size(); ++i)
    foot[i].y = std::max(foot[i].y, least_lift(speeds[i]));
  return smoothed(contacts, 1);
}

void plant_foot(std::span<Take::Frame> frames, std::size_t side, const Terrain& hills) {
  std::vector<Placing> foot;
  std::vector<bool> is_down;
  for (const Take::Frame& frame : frames) {
    foot.emplace_back(
        level_part(frame.root) + yawed(frame.heading) * frame.pose.vector(BodyPose::sole(side)),
        frame.heading + frame.pose[BodyPose::foot_yaw(side)]);
    is_down.push_back(frame.contacts[side] > 0);
  }
  foot = planted(std::move(foot), stances_in(is_down));
  const std::vector<double> contacts = lift_swings(foot, is_down);

  for (std::size_t i = 0; i < frames.size(); ++i) {
    Take::Frame& frame = frames[i];
    frame.pose.set(BodyPose::sole(side),
                   yawed(-frame.heading) * (glm::dvec3(foot[i]) - level_part(frame.root)));
    float& yaw = frame.pose[BodyPose::foot_yaw(side)];
    const float twist = static_cast<float>(foot[i].w - frame.heading) - yaw;
    yaw += twist;
    frame.pose[BodyPose::knee_yaw(side)] += 0.7F * twist;
    frame.ground[side] += hills.height_at(foot[i]) - hills.height_at(frame.root);
    frame.contacts[side] = contacts[i];
  }
}

glm::dvec3 leg_span(const Take::Frame& frame, std::size_t side) {
  const BodyPose& pose = frame.pose;
  const glm::dquat flat =
      rotation_between(upward, upward - frame.slope) * yawed(pose[BodyPose::foot_yaw(side)]);
  return pose.vector(BodyPose::sole(side)) + frame.ground[side] * upward +
         flat * FootShape().ankle_offset(pose[BodyPose::foot_pitch(side)], 0) - pose.hip(side);
}

// Lifts the heel, and returns how far the hips must still come down.
double make_reachable(Take::Frame& frame, std::size_t side) {
  frame.pose[BodyPose::foot_pitch(side)] += static_cast<float>(heel_lift(leg_span(frame, side)));
  return frame.contacts[side] * std::min(drop_to_reach(leg_span(frame, side), leg_m), leg_m / 4);
}

}  // namespace

void plant_feet(std::span<Take::Frame> frames, const Terrain& hills) {
  constexpr std::size_t spread = 2;  // frames, so that smoothing leaves the deepest drop enough
  if (frames.size() < 2) return;
  for (const std::size_t side : {0, 1}) plant_foot(frames, side, hills);
  std::vector<double> drops(frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const double drop = std::max(make_reachable(frames[i], 0), make_reachable(frames[i], 1));
    for (std::size_t n = i - std::min(i, spread); n <= std::min(i + spread, drops.size() - 1); ++n)
      drops[n] = std::max(drops[n], drop);
  }
  drops = smoothed(drops, 3);
  for (std::size_t i = 0; i < frames.size(); ++i)
    frames[i].pose[BodyPose::hips + 1] -= static_cast<float>(drops[i]);
}

}  // namespace animac::locomotion
