#include "app/edit/import/film_rig.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "load/import/gpla/camera.hpp"

namespace animac {

std::string film_rig(const LineFilm& film, std::string_view line) {
  constexpr int usual_hz = 48;
  constexpr int most_hz = 60;  // any more leaves too few samples in a frame
  const int repeats = std::max((usual_hz + film.rate_hz / 2) / film.rate_hz, 1);
  const int refresh_hz = repeats * film.rate_hz;
  const std::string clock =
      refresh_hz > most_hz
          ? ""
          : fmt::format("\n[clock]\nrefresh = {}  # a multiple of the film's {} frames a second\n",
                        refresh_hz, film.rate_hz);
  return fmt::format(
      "# A Grease Pencil film on a bone, which moves, turns and bends it.\nformat = 1\n{}"
      "\n[navel]\ny = {}\n\n[[bone]]\nname = \"film\"\n{}length = {}  # the camera's view\n",
      clock, -gpla::page_side / 2, line, gpla::page_side);
}

}  // namespace animac
