#pragma once

#include "load/import/markers/solve.hpp"

namespace animac::markers {

inline constexpr std::size_t max_shown_markers = 256;
inline constexpr double clip_units_per_metre = 100;
inline constexpr double shown_marker_m = 0.036;  // its diameter

// A marker that is shown is two joints on the root, which slide. The first is at its foot, and the
// second at its top, or while it is hidden at its foot too.
std::string marker_foot_name(std::size_t column);
std::string marker_name(std::size_t column);

// These give the text of a BVH file. The figure's joints have the usual names, such as LeftForeArm.
std::string figure_clip(const Solution& solution, bool shows_markers);
std::string markers_clip(const Take& take);

}  // namespace animac::markers
