#pragma once

#include <string>

#include "core/motion/live/body_settings.hpp"

namespace animac {

inline constexpr int usual_vmc_port = 39539;
inline constexpr double max_smooth_deg = 20;

// What one --vmc, or one text of the key `vmc`, says:
// [HOST:]PORT[,mirror][,only=PART+PART][,figure=N][,smooth=DEGREES]
struct TrackerSetup {
  std::string where;
  BodySettings body;
};

// `place` counts the flags from 0, and is the default figure. Throws UsageError.
TrackerSetup parse_tracker(std::string_view text, std::size_t place);
std::string tracker_flag(const TrackerSetup& setup, std::size_t place);

}  // namespace animac
