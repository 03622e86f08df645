#pragma once

#include <span>

namespace animac {

// With no Z, the only way to shade is by speed: the beam hurries through the dark and lingers in
// the light.

// Fills `sources` with the place among the old samples of each new one, and spoils `gains`. Returns
// false if they are all alike, and nothing need change.
bool plan_retiming(std::span<float> gains, std::span<float> sources) noexcept;

void retime(std::span<const float> from, std::span<const float> sources,
            std::span<float> to) noexcept;

}  // namespace animac
