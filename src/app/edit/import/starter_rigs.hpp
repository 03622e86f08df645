#pragma once

#include <string>
#include <string_view>

#include "core/rig/line_art.hpp"

namespace animac {

// The text of rigs that show one piece of artwork in the middle of the screen, and nearly fill it.
// `lines` are those by which a bone names the artwork, and `aspect` is width over height.

std::string flat_art_rig(const LineArt& art, std::string_view bone, std::string_view lines);
std::string wireframe_rig(const LineArt& art, std::string_view lines);
std::string raster_rig(double aspect, int sections, std::string_view lines);
std::string skin_rig(double aspect, std::string_view lines);

}  // namespace animac
