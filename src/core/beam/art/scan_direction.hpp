#pragma once

#include "core/rig/artwork.hpp"

namespace animac {

enum class ScanDirection { rows, columns };

// With no Z, dark margins cost nothing, but every dark gap that a line crosses is a little lit. So
// a picture whose columns cross far fewer gaps than its rows, such as the letter M, gets columns.
ScanDirection best_scan_direction(const Texture& picture, const Crop& crop) noexcept;

}  // namespace animac
