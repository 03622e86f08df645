#pragma once

#include <cstdint>

#include "core/rig/param_spec.hpp"

namespace animac {

// A wave's level after `cycles`, within ±1. The periodic ones start as a sine does. Even the random
// ones depend only on their arguments, so a render repeats and a seek needs no history.
double wave(Shape shape, double cycles, std::uint32_t seed) noexcept;

}  // namespace animac
