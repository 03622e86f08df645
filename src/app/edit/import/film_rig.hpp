#pragma once

#include <string>
#include <string_view>

#include "core/rig/line_film.hpp"

namespace animac {

// The text of a rig that shows a film's page in the middle of the screen. `line` is the bone's TOML
// line that names it.
std::string film_rig(const LineFilm& film, std::string_view line);

}  // namespace animac
