#pragma once

#include "beam/samples.hpp"

namespace animac {

// Fills a frame with a dark beam that races round the edge of the screen. A tube that ignores Z
// then shows a faint frame instead of burning a spot.
void race_border(const FrameTiming& timing, Samples& samples) noexcept;

}  // namespace animac
