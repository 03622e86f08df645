#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace animac {

// `rgb` has three bytes a pixel, from the top row down. It is marked as an output. Throws Error.
std::string encode_png(int width, int height, std::span<const std::uint8_t> rgb);

}  // namespace animac
