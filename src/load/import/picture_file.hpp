#pragma once

#include <filesystem>

#include "core/rig/texture.hpp"
#include "load/resources/resources.hpp"

namespace animac {

inline constexpr int max_picture_side = 1024;  // larger pictures are shrunk to this

// A PNG or JPEG file, whatever its name, the right way up. Throws Error.
Image read_picture(Resources& resources, const std::filesystem::path& path);

// Whether it is named as a PNG or a JPEG is, or is a readable file that begins as one does.
bool is_still(Resources& resources, const std::filesystem::path& path);

}  // namespace animac
