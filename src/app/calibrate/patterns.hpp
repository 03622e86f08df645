#pragma once

#include <vector>

#include "screen/display_model.hpp"

namespace animac {

// Each is one closed path with no jumps, on which the beam never stops. Those that do not test Z
// are lit all the way, so they look the same on a scope that has no Z.
enum class TestPattern {
  border,      // dark, round the edge of the screen
  ring,        // a lit ring and a dark cross: which of them shows tells what Z does
  thin_sides,  // a square whose sides AC coupling thickens
  band,        // lit for most of the frame, so that an AC-coupled Z fades along it
  column,      // four blocks that a late or early Z pulls apart
  letter,      // an F, which has no symmetry
  crosshair,
  track,   // the resting track, at the edge of the picture
  circle,  // inside a square
};
inline constexpr std::size_t test_pattern_count = 9;
inline constexpr double test_pattern_hz = 48;

// One frame of ideal samples.
std::vector<BeamPoint> draw_test_pattern(TestPattern pattern, double rate_hz);

}  // namespace animac
