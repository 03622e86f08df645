#pragma once

#include <span>

namespace animac {

// With no Z, the only way to shade is by speed: the beam moves fast where it is dark and slowly
// where it is light.

// Fills `sources` with each new sample's position among the old ones, and overwrites `gains`.
// Returns false if the gains are all equal, and nothing need change.
bool plan_retiming(std::span<float> gains, std::span<float> sources) noexcept;

void retime(std::span<const float> from, std::span<const float> sources,
            std::span<float> to) noexcept;

}  // namespace animac
