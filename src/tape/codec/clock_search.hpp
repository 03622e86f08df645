#pragma once

#include "tape/codec/gates.hpp"

namespace animac {

// Whether track 0 is a tape's clock, even one that a high-pass filter has left unfit to play.
bool has_clock(const TapeSamples& tape_samples) noexcept;

}  // namespace animac
