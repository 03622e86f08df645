#pragma once

#include <fmt/format.h>

#include <algorithm>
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

}  // namespace animac
