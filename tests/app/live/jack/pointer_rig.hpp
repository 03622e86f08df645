#pragma once

#include <cmath>
#include <numbers>

#include "app/live/jack/jack_server.hpp"

namespace animac::test {

// A rig of one line, from the centre straight up, whose angle is easy to read off the outputs.
inline constexpr const char* pointer_rig = "[[bone]]\nname = \"pointer\"\nlength = 0.6\n";

// Where the probe's knob sends it. In the default map, 64 to 127 add 0 to 135 degrees to phi.
inline constexpr double turned_phi_deg = 135.0 * (96 - 64) / (127 - 64);

// The angle from +Y of the farthest lit point among these samples of X, Y and Z.
inline double pointer_phi_deg(const Recording& recording, std::size_t first, std::size_t count) {
  double reach = 0;
  double phi = NAN;
  for (std::size_t i = first; i < first + count; ++i) {
    const double x = recording.channels[0].at(i);
    const double y = recording.channels[1].at(i);
    if (recording.channels[2].at(i) > 0.1F && std::hypot(x, y) > reach) {
      reach = std::hypot(x, y);
      phi = std::atan2(x, y) * 180 / std::numbers::pi;
    }
  }
  return phi;
}

}  // namespace animac::test
