#pragma once

#include <string>
#include <string_view>

#include "core/rig/line_art.hpp"

namespace animac {

// These return the text of a rig that shows one piece of artwork, centred and nearly filling the
// screen. `lines` are the bone's TOML lines that name the artwork, and `aspect` is width over
// height.

std::string flat_art_rig(const LineArt& art, std::string_view bone, std::string_view lines);
std::string mesh_rig(const LineArt& art, std::string_view lines);
std::string raster_rig(double aspect, int sections, std::string_view lines);
std::string skin_rig(double aspect, std::string_view lines);

}  // namespace animac
