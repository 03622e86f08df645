#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/film/picture_plan.hpp"

// Just enough of Matroska to send raw pictures and sound down one pipe, each with its
// time.
namespace animac::matroska {

enum class FilmTrack { pictures = 1, sound = 2 };

// For pictures of RGB bytes and, given a rate, stereo sound as little-endian floats.
std::string header(const PicturePlan& plan, std::optional<double> sound_rate_hz);

// The header for a block of `bytes` bytes on a track.
std::string block_header(FilmTrack track, double time_s, std::size_t bytes);

}  // namespace animac::matroska
