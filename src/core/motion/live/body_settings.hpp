#pragma once

#include <bitset>

#include "core/motion/live/humanoid.hpp"

namespace animac {

inline constexpr std::size_t max_live_bodies = 4;
inline constexpr std::size_t max_live_figures = 8;

// How a tracked body plays a rig.
struct BodySettings {
  std::size_t figure = 0;  // among the rig's human figures
  bool mirrors = false;
  std::bitset<body_parts> parts = std::bitset<body_parts>().set();  // the figure's
  double smooth_deg = 1.5;  // the most that smoothing lets a joint trail by

  bool operator==(const BodySettings&) const = default;
};

}  // namespace animac
