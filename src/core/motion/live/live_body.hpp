#pragma once

#include <atomic>

#include "core/base/triple_buffer.hpp"
#include "core/motion/live/body_settings.hpp"
#include "core/motion/live/sample_follower.hpp"
#include "core/motion/live/tracked_pose.hpp"

namespace animac {

// A clip whose frames come from a tracker. It outlasts the programs that play it, so that a change
// of piece neither restarts its smoothing nor eases it in again.
class LiveBody {
 public:
  // [osc]
  void send(const TrackedPose& pose) noexcept;
  // [control]
  void configure(const BodySettings& settings) noexcept;
  // [any] Whether any part that it is to play is being tracked.
  bool is_tracking() const noexcept { return is_tracking_; }

  // [audio] Once a frame. The rest are as of that call.
  void advance(double step_s) noexcept ANIMAC_NONBLOCKING;
  const BodySettings& settings() const noexcept { return settings_; }
  // The humanoid's joints, at its size, on its floor and near the origin.
  std::span<const Capture::Placed> placed() const noexcept { return placed_; }
  std::span<const TrackedPose::FaceValue> face() const noexcept {
    return std::span(face_).first(face_values_);
  }
  // A part's share of the figure's pose. It eases to 0 when the part is lost, and back.
  double weight(std::size_t part) const noexcept;
  bool is_idle() const noexcept;

 private:
  // The "one euro" filter of Casiez, Roussel and Vogel: a low-pass that opens with speed.
  struct JitterFilter {
    // How much of `gap`, from the output to the input, to leave. That is never more than `most`.
    double remainder(const glm::dvec3& gap, double most, double step_s) noexcept;
    glm::dvec3 velocity{0};
  };

  struct Part {
    unsigned updates = 0;
    double silent_s = HUGE_VAL;
    double presence = 0;
    bool has_jumped = false;  // in this frame: after a silence, or into a mirror
    bool starts = false;      // in this frame, from a pose that nobody saw
  };

  struct Joint {
    SampleFollower<glm::dquat> samples;  // in its parent's axes
    JitterFilter filter;
  };

  void follow_parts(const TrackedPose& pose, bool has_flipped, double step_s) noexcept;
  void follow_face(const TrackedPose& pose, double step_s) noexcept;
  void follow_body(const TrackedPose& pose, double step_s) noexcept;
  void place_joints(std::span<const TrackedPose::Joint> sent, double step_s) noexcept;
  void follow_hips(const glm::dvec3& sent, double step_s) noexcept;
  void place_on_floor(double step_s) noexcept;
  double agility(std::size_t part) const noexcept;

  TripleBuffer<TrackedPose> poses_{TrackedPose{}};
  TripleBuffer<BodySettings> asked_{BodySettings{}};
  std::atomic<bool> is_tracking_{false};

  // The audio thread's.
  BodySettings settings_;
  std::array<Part, body_parts> parts_;
  SampleClock clock_;
  std::array<Joint, humanoid::joints.size()> joints_;
  std::array<Capture::Placed, humanoid::joints.size()> placed_{};
  std::array<TrackedPose::FaceValue, max_face_values> face_;
  std::size_t face_values_ = 0;
  SampleFollower<glm::dvec3> hips_samples_;
  JitterFilter hips_filter_;
  glm::dvec3 sent_hips_{0};
  glm::dvec3 room_shift_{0};  // the sum of the tracker's leaps from place to place
  glm::dvec3 hips_{0};        // smoothed, in the tracker's room
  glm::dvec3 home_{0};        // the point of that room's floor that is shown at the origin
};

struct LiveBodies : std::array<LiveBody, max_live_bodies> {};

}  // namespace animac
