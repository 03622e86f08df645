#pragma once

#include <string>
#include <vector>

namespace animac {

// The ffmpeg arguments that read this camera through the platform's capture API.
std::vector<std::string> ffmpeg_camera_args(const std::string& device);

}  // namespace animac
