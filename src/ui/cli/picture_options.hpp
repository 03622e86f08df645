#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/film/picture_plan.hpp"
#include "ui/cli/shared_options.hpp"

namespace animac {

// How the virtual scope looks.
inline std::vector<Option> look_options(PictureRequest& request) {
  using Limits = Option::Limits;
  return {
      {"--phosphor", "NAME", &request.phosphor,
       fmt::format("The tube's coating: {}", fmt::join(phosphor_words, ", "))},
      {"--graticule", "", &request.graticule, "Show the scope's grid"},
      {"--intensity", "TIMES", &request.intensity, "Brighten or dim the trace", Limits{0.25, 4}},
      {"--bloom", "TIMES", &request.bloom, "More or less of a halo", Limits{0, 3}},
      {"--afterglow", "TIMES", &request.afterglow, "A longer or shorter trail", Limits{0, 8}}};
}

// The flags of every command that writes pictures and films.
inline std::vector<Option> picture_options(PictureRequest& request) {
  using Limits = Option::Limits;
  const std::vector<Option> frames{
      {"--size", "N|WxH", &request.size,
       fmt::format("Pixels of a picture or film (default: {}; GIF: {})", default_picture_size,
                   default_gif_size)},
      {"--fps", "F", &request.fps,
       fmt::format("Film: pictures a second (default: {}; GIF: {})", default_fps, default_gif_fps),
       Limits{1, 240}},
      {"--shutter", "DEGREES", &request.shutter_deg,
       fmt::format("Film: motion blur, where 360 is always open (default: {})",
                   default_shutter_deg),
       Limits{0, 360}}};
  return joined({frames, look_options(request)});
}

}  // namespace animac
