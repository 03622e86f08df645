#pragma once

#include <algorithm>
#include <utility>

#include "core/base/maths.hpp"
#include "core/motion/solve/skeleton.hpp"
#include "core/rig/angles.hpp"

namespace animac {

// A tracker that has been silent for longer than this has no rate, and its next pose is a jump.
inline constexpr double longest_sample_gap_s = 0.15;

// A step is a vector in radians: for a rotation in its own axes, and for a place as if it were
// swung by a limb this long.
inline constexpr double metres_per_radian = 0.57;

inline glm::dvec3 step_between(const glm::dvec3& from, const glm::dvec3& to) noexcept {
  return (to - from) / metres_per_radian;
}

inline glm::dvec3 step_between(const glm::dquat& from, const glm::dquat& to) noexcept {
  const glm::dquat turn = glm::conjugate(from) * to;
  const glm::dvec3 axis(turn.x, turn.y, turn.z);
  return unit_or_zero(axis) *
         std::copysign(2 * std::atan2(glm::length(axis), std::abs(turn.w)), turn.w);
}

inline glm::dvec3 after_step(const glm::dvec3& from, const glm::dvec3& step) noexcept {
  return from + metres_per_radian * step;
}

inline glm::dquat after_step(const glm::dquat& from, const glm::dvec3& step) noexcept {
  return from * glm::angleAxis(glm::length(step), unit_or_zero(step));
}

// Where each frame falls among a tracker's samples. If those are slower than the frames, it falls
// between the last two.
class SampleClock {
 public:
  void advance(bool has_sample, double step_s) noexcept {
    constexpr double catch_up = 1.1;     // or late samples would add up to a lasting delay
    constexpr double least_share = 0.5;  // of a sample in a frame, which bounds the delay
    has_sample_ = has_sample;
    step_s_ = step_s;
    waited_s_ += step_s;
    if (has_sample) {
      if (waited_s_ < longest_sample_gap_s) period_s_ = std::lerp(period_s_, waited_s_, 0.1);
      waited_s_ = 0;
      behind_ += 1;
    }
    period_s_ = std::max({period_s_, step_s, 1e-3});
    behind_ = std::clamp(behind_ - std::max(catch_up * step_s / period_s_, least_share), 0.0, 1.0);
  }

  bool has_sample() const noexcept { return has_sample_; }  // that is new in this frame
  double step_s() const noexcept { return step_s_; }
  double period_s() const noexcept { return period_s_; }  // of the samples that frames see
  double behind() const noexcept { return behind_; }      // the newest sample, by up to 1

 private:
  bool has_sample_ = false;
  double step_s_ = 0, waited_s_ = 0, period_s_ = 0, behind_ = 0;
};

// Makes unbroken motion of a tracker's samples of one rotation or place. One that no body could
// have moved to is a jump, and is faded to, so a glitch that is soon over hardly shows.
template <class Value>
class SampleFollower {
 public:
  SampleFollower() = default;
  explicit SampleFollower(const Value& first) noexcept : newest_(first), shown_(first) {}

  bool is_new(const Value& sent) const noexcept { return sent != newest_; }

  // Once a frame, with the newest sample. `agility` is 1 for a quick arm, and less for what cannot
  // change its speed so fast.
  const Value& follow(const Value& sent, const SampleClock& clock, bool must_fade,
                      double agility) noexcept {
    constexpr double fade_s = 0.3;
    if (clock.has_sample() || must_fade) {
      const glm::dvec3 step = step_between(std::exchange(newest_, sent), sent);
      has_jumped_ = must_fade || surprise(step) > agility * most_surprise(clock.period_s());
      last_step_ = step;
      if (has_jumped_) {
        jump_ = step_between(sent, shown_);
        jump_left_ = 1;
      }
    }
    jump_left_ = std::max(jump_left_ - clock.step_s() / fade_s, 0.0);
    const Value moved = has_jumped_ ? newest_ : after_step(newest_, -clock.behind() * last_step_);
    return shown_ = after_step(moved, double{smoothstep(static_cast<float>(jump_left_))} * jump_);
  }

 private:
  // How far a step is from any that would go on from the last. That may stop, or be over twice as
  // long, since a frame can span more samples than the one before. A jump stops, or it was motion.
  double surprise(const glm::dvec3& step) const noexcept {
    if (has_jumped_) return std::min(glm::length(step), glm::distance(step, last_step_));
    const double times = glm::dot(step, last_step_) / (glm::dot(last_step_, last_step_) + 1e-12);
    return glm::distance(step, std::clamp(times, 0.0, 2.5) * last_step_);
  }

  // 31° at 48 samples a second and 48° at 30, which is a little more than boxers and dancers need.
  static double most_surprise(double period_s) noexcept {
    constexpr double noise_deg = 20, acceleration_deg = 25'000;
    return radians(noise_deg + acceleration_deg * period_s * period_s);
  }

  Value newest_{}, shown_{};
  glm::dvec3 last_step_{0};  // to the newest sample
  bool has_jumped_ = false;  // in that step
  glm::dvec3 jump_{0};       // from where the last jump landed, back to what was shown
  double jump_left_ = 0;     // from 1, as it fades
};

}  // namespace animac
