#pragma once

#include "beam/samples.hpp"

namespace animac {

// Fills a frame with a dark beam that races round the edge of the screen. A tube that ignores Z
// then shows a faint frame instead of burning a spot.
void race_border(const FrameTiming& timing, Samples& samples) noexcept;

// With no Z, a figure is dimmed by spending part of the frame on the border. `shed` gives the
// figure's part, and `visit_border` fills the rest with a trip from its last sample to its first.
FrameTiming shed(FrameTiming timing, float share) noexcept;
void visit_border(std::size_t first, std::size_t end, Samples& samples) noexcept;

}  // namespace animac
