#pragma once

#include "load/import/font/glyph.hpp"

namespace animac {

// Draws a combining mark on the stroke glyph of `letter`, since Hershey's fonts have none. `slant`
// is how far the font leans for each unit of height. Returns whether the mark is known.
bool add_accent(Glyph& glyph, char32_t letter, char32_t mark, float slant);

}  // namespace animac
