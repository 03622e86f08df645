#pragma once

namespace animac::locomotion {

// The speed and heading that are asked for.
struct Aim {
  double speed = 0, heading = 0;
  double lag_s = 0.4;
};

// The root's speed and heading. Each follows its aim as a critically damped spring would, but no
// faster than legs can manage. The heading is never wrapped.
struct Course {
  void advance(const Aim& aim, double step_s) noexcept;

  double speed = 0, acceleration = 0;
  double heading = 0, turn_rate = 0;
};

}  // namespace animac::locomotion
