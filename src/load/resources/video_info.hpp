#pragma once

#include <cmath>
#include <cstdint>
#include <string>

#include "core/rig/texture.hpp"

namespace animac {

// Where a video's pictures come from.
struct VideoSource {
  enum class Kind { file, pipe, camera };
  static constexpr int most_side = 176;  // a frame has too few samples for more
  static constexpr int stream_rate = 30;

  Kind kind;
  std::string name;  // as the user knows it
  std::string path;  // valid from any working directory

  // The frame rate is `pictures` / `seconds`.
  int pictures = stream_rate;
  int seconds = 1;
  std::int64_t length = 0;  // of a file, in pictures

  // The number of the picture shown at this time. A file loops.
  std::int64_t number_at(double time_s) const noexcept {
    constexpr double slack_s =
        1e-6;  // frames and pictures often start together, apart from rounding
    const auto number =
        static_cast<std::int64_t>(std::floor((time_s + slack_s) * pictures / seconds));
    return length > 0 ? (number % length + length) % length : number;
  }
};

// What is known about a video before it plays. Each source has one at a time.
struct VideoInfo {
  VideoSource source;
  Texture first;  // for a pipe or a camera, black and 4 by 3
  std::uint32_t hash = 0;
};

}  // namespace animac
