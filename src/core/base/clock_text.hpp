#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

namespace animac {

// As 3:07, rounded down.
inline std::string minutes_text(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::max(seconds, 0.0));
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

// As 3:07.5, rounded down.
inline std::string tenths_text(double seconds) {
  const auto tenths = static_cast<std::int64_t>(10 * std::max(seconds, 0.0));
  return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

// As 3:07.52, to the nearest of so many places. In a count-in it is negative.
inline std::string tape_time_text(double seconds, int places = 2) {
  const double steps = std::pow(10, places);
  const double size_s = std::round(std::abs(seconds) * steps) / steps;
  return fmt::format("{}{:.0f}:{:0{}.{}f}", seconds < 0 ? "-" : "", std::floor(size_s / 60),
                     std::fmod(size_s, 60), places > 0 ? 3 + places : 2, places);
}

}  // namespace animac
