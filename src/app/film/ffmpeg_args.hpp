#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/film/picture_plan.hpp"

namespace animac {

// The command that encodes Matroska from its standard input into `file`, whatever that is called.
std::vector<std::string> ffmpeg_args(const PicturePlan& plan, const std::filesystem::path& file);

}  // namespace animac
