#pragma once

#include <string>
#include <vector>

namespace animac {

// The words that have ffmpeg read this camera, by this system's own means.
std::vector<std::string> ffmpeg_camera_args(const std::string& device);

}  // namespace animac
