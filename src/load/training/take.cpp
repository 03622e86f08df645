#include "load/training/take.hpp"

#include "core/motion/solve/skeleton.hpp"
#include "load/training/footsteps.hpp"
#include "load/training/smoothing.hpp"

namespace animac::locomotion {
namespace {

// The yaw that takes +X toward this.
double yaw_of(const glm::dvec3& left) { return std::atan2(-left.z, left.x); }

struct FootAngles {
  explicit FootAngles(const glm::dquat& turn)
      : yaw(yaw_of(turn * leftward)), roll(std::asin(std::clamp((turn * leftward).y, -1.0, 1.0))) {
    const glm::dvec3 toes = glm::conjugate(yawed(yaw) * foot_turn(0, roll)) * turn * forward;
    pitch = std::atan2(-toes.y, toes.z);
  }

  double yaw, roll, pitch;
};

class TakeMaker {
 public:
  explicit TakeMaker(std::span<const Calibration::Frame> frames) : frames_(frames) {
    std::array<std::vector<glm::dvec3>, 2> balls;
    for (const Calibration::Frame& frame : frames) {
      hips_.push_back(frame.hips);
      for (const std::size_t side : {0, 1}) {
        const FootAngles foot(frame.feet[side]);
        soles_[side].push_back(frame.ankles[side] -
                               yawed(foot.yaw) * FootShape().ankle_offset(foot.pitch, foot.roll));
        balls[side].push_back(soles_[side].back() + yawed(foot.yaw) * forward * FootShape().ball);
      }
    }
    for (const std::size_t side : {0, 1})
      stances_[side] = find_stances(soles_[side], balls[side], hips_);
    phases_ = find_phases(stances_, frames.size());
  }

  bool has_steps() const {
    return !phases_.empty() && !stances_[0].empty() && !stances_[1].empty();
  }

  Take make() && {
    take_.frames.resize(frames_.size());
    trace_root();
    fit_ground();
    for (std::size_t i = 0; i < frames_.size(); ++i) set_pose(i);
    smooth_poses();
    if (is_level_) level_ground();
    return std::move(take_);
  }

 private:
  // A quarter of a cycle, in frames. Smoothing by that much takes out the sway of the steps.
  double sway_frames() const {
    const double cycle = static_cast<double>(frames_.size()) / (phases_.back() - phases_.front());
    return std::clamp(cycle / 4, 6.0, 20.0);
  }

  // The root faces the way that it goes or, as it stops, the way that the hips do.
  void trace_root() {
    std::vector<glm::dvec3> facings;
    for (const Calibration::Frame& frame : frames_)
      facings.push_back(glm::cross(frame.left, upward));
    facings = smoothed(facings, sway_frames());
    const std::vector<glm::dvec3> path = smoothed(hips_, sway_frames());
    double heading = 0;
    for (std::size_t i = 0; i < path.size(); ++i) {
      const glm::dvec3 velocity = rate_hz * level_part(change_at(path, i));
      const glm::dvec3 way = velocity + 0.3 * facings[i];
      heading += std::remainder(std::atan2(way.x, way.z) - heading, radians(360));
      const double cadence_hz = rate_hz * change_at(phases_, i);
      const double speed = glm::length(velocity);
      const bool goes_forward = speed < 0.2 || glm::dot(velocity, facings[i]) > 0.5 * speed;
      take_.frames[i] = {.root = level_part(path[i]),
                         .speed = speed,
                         .heading = heading,
                         .phase = phases_[i],
                         .is_usable = goes_forward && speed < 12 && cadence_hz < 2.8};
    }
  }

  // The ground passes through every footfall, and evenly from each to the next.
  void fit_ground() {
    double lowest = HUGE_VAL, highest = -HUGE_VAL;
    for (const std::size_t side : {0, 1}) {
      grounds_[side].resize(frames_.size());
      for (const auto [first, end] : stances_[side]) {
        double height = 0;
        for (std::size_t i = first; i < end; ++i)
          height += soles_[side][i].y / static_cast<double>(end - first);
        for (std::size_t i = first; i < end; ++i) {
          grounds_[side][i] = height;
          take_.frames[i].contacts[side] = 1;
        }
        lowest = std::min(lowest, height);
        highest = std::max(highest, height);
        ++take_.footfalls;
      }
      fill_swings(grounds_[side], stances_[side]);
    }
    is_level_ = highest - lowest < 0.08;

    std::vector<double> heights(frames_.size());
    for (std::size_t i = 0; i < heights.size(); ++i)
      heights[i] = (grounds_[0][i] + grounds_[1][i]) / 2;
    heights = smoothed(heights, sway_frames());
    for (std::size_t i = 0; i < heights.size(); ++i) {
      Take::Frame& frame = take_.frames[i];
      frame.root.y = heights[i];
      frame.slope.z = rate_hz * change_at(heights, i) / std::max(frame.speed, 0.5);
      frame.ground = {grounds_[0][i] - heights[i], grounds_[1][i] - heights[i]};
    }
  }

  // So small a rise is the capture's drift.
  void level_ground() {
    for (Take::Frame& frame : take_.frames) {
      frame.root.y = frame.slope.z = 0;
      frame.ground = {};
    }
  }

  void set_pose(std::size_t i) {
    const Calibration::Frame& from = frames_[i];
    const glm::dvec3 root = take_.frames[i].root;
    const glm::dquat to_root = yawed(-take_.frames[i].heading);
    BodyPose& pose = take_.frames[i].pose;
    pose.set(BodyPose::hips, to_root * (from.hips - root));
    for (std::size_t part = 0; part < from.trunk.size(); ++part)
      pose.set_turn(BodyPose::pelvis + 3 * part, to_root * from.trunk[part]);
    for (const std::size_t side : {0, 1}) {
      const FootAngles foot(to_root * from.feet[side]);
      const glm::dvec3 sole = to_root * (soles_[side][i] - root);
      pose.set_turn(BodyPose::arm(side), to_root * from.arms[side]);
      pose[BodyPose::elbow(side)] = static_cast<float>(from.elbows[side]);
      pose.set(BodyPose::sole(side), {sole.x, soles_[side][i].y - grounds_[side][i], sole.z});
      pose.set(BodyPose::foot_yaw(side), {foot.yaw, foot.pitch, foot.roll});
      pose[BodyPose::knee_yaw(side)] = static_cast<float>(yaw_of(to_root * from.knee_axes[side]));
    }
    take_.frames[i].is_usable &= glm::length(pose.vector(BodyPose::hips)) < 2 * leg_m;
  }

  void smooth_poses() {
    std::vector<double> track(frames_.size());
    for (std::size_t n = 0; n < BodyPose::size; ++n) {
      for (std::size_t i = 0; i < track.size(); ++i) track[i] = take_.frames[i].pose[n];
      track = smoothed(track, 1);
      for (std::size_t i = 0; i < track.size(); ++i)
        take_.frames[i].pose[n] = static_cast<float>(track[i]);
    }
  }

  std::span<const Calibration::Frame> frames_;
  std::vector<glm::dvec3> hips_;
  std::array<std::vector<glm::dvec3>, 2> soles_;
  std::array<std::vector<Stance>, 2> stances_;
  std::array<std::vector<double>, 2> grounds_;
  std::vector<double> phases_;
  bool is_level_ = false;
  Take take_;
};

}  // namespace

Trajectory Take::trajectory_at(std::size_t frame) const noexcept {
  Trajectory trajectory{.slope = frames[frame].slope};
  for (std::size_t i = 0; i < Trajectory::frames.size(); ++i) {
    const Frame& then = frames[std::clamp<std::ptrdiff_t>(
        static_cast<std::ptrdiff_t>(frame) + Trajectory::frames[i], 0, std::ssize(frames) - 1)];
    trajectory.points[i] = {then.speed, then.heading, then.root.y};
  }
  return trajectory;
}

Take Take::mirrored() const {
  Take other = *this;
  for (Frame& frame : other.frames) {
    frame.root.x = -frame.root.x;
    frame.slope.x = -frame.slope.x;
    frame.heading = -frame.heading;
    frame.phase += 0.5;
    frame.pose = frame.pose.mirrored();
    std::swap(frame.contacts[0], frame.contacts[1]);
    std::swap(frame.ground[0], frame.ground[1]);
  }
  return other;
}

std::size_t Take::usable_frames() const noexcept {
  return std::ranges::count(frames, true, &Frame::is_usable);
}

Take make_take(std::span<const Calibration::Frame> frames, const std::string& file) {
  TakeMaker maker(frames);
  if (!maker.has_steps()) {
    throw Error({file}, "no two steps were found in it",
                "use clips that travel over the ground, and not on the spot");
  }
  Take take = std::move(maker).make();
  const auto travels = [](const Take::Frame& frame) {
    return frame.is_usable && frame.speed > 0.4;
  };
  if (std::ranges::count_if(take.frames, travels) < static_cast<std::ptrdiff_t>(rate_hz / 2) ||
      2 * take.usable_frames() < take.frames.size())
    throw Error({file}, "most of it does not walk or run forward", "use clips that do");
  return take;
}

BodyPose standing_pose(std::span<const Take> takes) {
  BodyPose mean;
  double total = 0;
  for (const Take& take : takes) {
    for (const Take::Frame& frame : take.frames) {
      if (!frame.is_usable) continue;
      const double weight = std::pow(0.5 + frame.speed, -4);
      mean = mixed(mean, frame.pose, weight / (total += weight));
    }
  }
  BodyPose pose;
  pose.set(BodyPose::hips, (FootShape().ankle + leg_m) * upward);
  mean = mixed(mean, mean.mirrored(), 0.5);
  for (const std::size_t side : {0, 1}) {
    const auto turned_out = static_cast<float>(0.12 * left_sign(side));
    pose.set(BodyPose::arm(side), mean.vector(BodyPose::arm(side)));
    pose[BodyPose::elbow(side)] = mean.numbers[BodyPose::elbow(side)];
    pose.set(BodyPose::sole(side), {0.1 * left_sign(side), 0, -0.03});
    pose[BodyPose::foot_yaw(side)] = pose[BodyPose::knee_yaw(side)] = turned_out;
  }
  return pose;
}

}  // namespace animac::locomotion
