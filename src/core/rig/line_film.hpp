#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/rig/line_art.hpp"

namespace animac {

// Line art that changes with time, and loops. Its drawings share one page, a square of side 1 about
// the origin, and each has a level of detail even if it is blank.
struct LineFilm {
  int rate_hz = 1;
  std::vector<LineArt> drawings;
  std::vector<std::uint32_t> frames;  // the drawing that each shows. There is at least one.

  const LineArt& at(double time_s) const noexcept {
    constexpr double slack_s = 1e-6;  // its frames and the beam's often start together
    const auto number = static_cast<std::int64_t>(std::floor((time_s + slack_s) * rate_hz));
    const auto count = static_cast<std::int64_t>(frames.size());
    return drawings[frames[static_cast<std::size_t>((number % count + count) % count)]];
  }
};

}  // namespace animac
