#pragma once

#include <string>
#include <vector>

namespace animac {

// The words that have ffmpeg read this camera, by this system's own means.
std::vector<std::string> camera_input(const std::string& device);

}  // namespace animac
