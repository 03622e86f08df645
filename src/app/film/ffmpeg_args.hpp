#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/film/picture_plan.hpp"

namespace animac {

// The ffmpeg command that encodes Matroska from standard input into `file`, which may have any
// name.
std::vector<std::string> ffmpeg_args(const PicturePlan& plan, const std::filesystem::path& file);

}  // namespace animac
