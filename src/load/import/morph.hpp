#pragma once

#include <span>

#include "core/rig/line_art.hpp"

namespace animac {

// `base`, subdivided into enough paths and points to morph into each of the others, with the
// offsets that do so. Every shape keeps all its corners. The result has no levels if they are too
// detailed to pair.
LineArt build_morph(const LineArt& base, std::span<const LineArt* const> others);

}  // namespace animac
