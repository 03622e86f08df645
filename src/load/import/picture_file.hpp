#pragma once

#include <filesystem>

#include "core/rig/texture.hpp"

namespace animac {

inline constexpr int max_picture_side = 1024;  // larger pictures are shrunk to this

// A PNG or JPEG file, whatever its name, the right way up. Throws Error.
Image read_picture(const std::filesystem::path& path);

// Whether it is a readable file that begins as a PNG or a JPEG does.
bool is_picture(const std::filesystem::path& path);

}  // namespace animac
