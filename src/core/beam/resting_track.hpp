#pragma once

#include <glm/vec2.hpp>

#include "core/base/yield.hpp"
#include "core/beam/samples.hpp"

namespace animac {

// Where the dark beam goes when it has nothing to draw: round a square, so that a tube which
// ignores Z cannot burn, and slowly, so that X and Y are all but inaudible on a loudspeaker.
struct RestingTrack {
  // In the picture's units. The last two lead from the centre to the middles of two sides.
  glm::vec2 centre{0, 0};
  glm::vec2 across{1, 0};
  glm::vec2 up{0, 1};

  // Clockwise from the middle of the right-hand side.
  glm::vec2 at(float sides) const noexcept;
};

// How far round the track a dark frame goes.
int sixteenths_of_lap(const FrameTiming& timing, double rate_hz) noexcept;

// Fills a frame, from where the frame before would have left off. Returns the sixteenths of a lap
// that it covers.
int trace_track(const RestingTrack& track, const FrameTiming& timing, double rate_hz,
                Samples& samples) noexcept;

// Fills the end of a frame, from sample `first`, with a trip from the figure's last sample round a
// ring within the track, and back to the figure's first.
void rest_after_figure(const RestingTrack& track, const FrameTiming& timing, std::size_t first,
                       Samples& samples, Yield yield) noexcept;

}  // namespace animac
