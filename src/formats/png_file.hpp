#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace animac {

// `rgb` has three bytes a pixel, from the top row down. Throws Error.
std::string encode_png(int width, int height, std::span<const std::uint8_t> rgb);

// The same into a file, whole or not at all.
void write_png(const std::filesystem::path& path, int width, int height,
               std::span<const std::uint8_t> rgb);

}  // namespace animac
