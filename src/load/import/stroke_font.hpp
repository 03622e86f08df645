#pragma once

#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/rig/artwork.hpp"
#include "core/rig/line_art.hpp"

namespace animac {

// UTF-8 text in a Hershey stroke font, each line centred. An empty `font` is the simplex face.
// Warns of characters that the font lacks. Throws Error.
LineArt text_to_line_art(const AssetRef& text, const AssetRef& font,
                         std::vector<Diagnostic>& warnings);

}  // namespace animac
