#include "core/motion/keys/ease.hpp"

#include "core/base/maths.hpp"

namespace animac {
namespace {

double cubic_bezier(double first, double second, double t) noexcept {
  return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t;
}

// Starts by going a tenth of the way back.
double wind_up(double t) noexcept {
  constexpr double back = 1.70158;
  return t * t * ((back + 1) * t - back);
}

}  // namespace

double Ease::at(double time, double first_slope, double last_slope) const noexcept {
  const double t = time;
  // clang-format off
  switch (kind) {
    case Kind::linear:     return t;
    case Kind::hold:       return t < 1 ? 0 : 1;
    case Kind::in:         return t * t;
    case Kind::out:        return t * (2 - t);
    case Kind::in_out:     return t < 0.5 ? 2 * t * t : 1 - 2 * (1 - t) * (1 - t);
    case Kind::sine:       return (1 - std::cos(std::numbers::pi * t)) / 2;
    case Kind::spline:     return cubic_bezier(first_slope / 3, 1 - last_slope / 3, t);
    case Kind::anticipate: return wind_up(t);
    case Kind::overshoot:  return 1 - wind_up(1 - t);
    case Kind::bezier:     break;
  }
  // clang-format on

  // X is monotonic, so bisection finds it, even where the curve is vertical.
  double along = 0.5;
  for (int halvings = 2; halvings <= 40; ++halvings)
    along += std::ldexp(cubic_bezier(handles[0], handles[2], along) < t ? 1 : -1, -halvings);
  return cubic_bezier(handles[1], handles[3], along);
}

}  // namespace animac
