#include "core/motion/locomotion/course.hpp"

#include <numbers>

#include "core/base/maths.hpp"
#include "core/motion/locomotion/body_pose.hpp"

namespace animac::locomotion {

void Course::advance(const Aim& aim, double step_s) noexcept {
  constexpr double most_acceleration = 4.5, most_sideways = 10;  // in metres a second squared
  constexpr double most_turn_rate = 3.6;
  constexpr double cornering_speed = 2.4;
  const double lag_s = std::max(aim.lag_s, 0.2);
  const double share = 1 - decay(step_s, lag_s / 4);

  const double to_turn = std::remainder(aim.heading - heading, 2 * std::numbers::pi);
  const double fastest_turn = std::min(most_turn_rate, most_sideways / std::max(speed, 1.0));
  turn_rate += share * (std::clamp(to_turn / lag_s, -fastest_turn, fastest_turn) - turn_rate);
  heading += step_s * turn_rate;

  const double wanted =
      std::lerp(aim.speed, std::min(aim.speed, cornering_speed), ramp(std::abs(to_turn), 0.8, 2.2));
  acceleration +=
      share *
      (std::clamp((wanted - speed) / lag_s, -most_acceleration, most_acceleration) - acceleration);
  speed = std::max(speed + step_s * acceleration, 0.0);
}

}  // namespace animac::locomotion
