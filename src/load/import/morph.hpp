#pragma once

#include <span>

#include "core/rig/line_art.hpp"

namespace animac {

// `base` with as many paths and points as it needs to become each of the others, and the shifts
// that take it there. No corner of any is lost. It has no levels if they are too detailed to pair.
LineArt build_morph(const LineArt& base, std::span<const LineArt* const> others);

}  // namespace animac
