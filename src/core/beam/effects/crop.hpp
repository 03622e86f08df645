#pragma once

#include "core/beam/effects/pass.hpp"

namespace animac::effects {

// With no Z, the only way to hide part of a drawing is to skip it. This skips wherever the margin,
// one for each sample, is below 0. Returns false if that leaves nothing.
bool cut_away(std::span<const float> margins, const FrameTiming& timing, Yield yield,
              Splicer& splicer, Samples& samples) noexcept;

// Hides what is off the screen. Returns false if that leaves no more than a speck.
bool crop(const FrameTiming& timing, bool can_blank, Yield yield, Workspace& workspace,
          Samples& samples) noexcept;

}  // namespace animac::effects
