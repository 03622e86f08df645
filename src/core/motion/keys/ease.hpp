#pragma once

#include <array>
#include <string_view>

namespace animac {

// The interpolation from the previous key to this one.
struct Ease {
  enum class Kind { linear, hold, in, out, in_out, sine, spline, anticipate, overshoot, bezier };
  static constexpr auto words = std::to_array<std::string_view>(
      {"linear", "hold", "in", "out", "in_out", "sine", "spline", "anticipate", "overshoot"});

  Kind kind = Kind::linear;
  std::array<float, 4> handles{};  // x1, y1, x2 and y2, with each x from 0 to 1

  // Progress at a time, both from 0 to 1. A spline needs its slopes at each end.
  double at(double time, double first_slope = 0, double last_slope = 0) const noexcept;
};

}  // namespace animac
