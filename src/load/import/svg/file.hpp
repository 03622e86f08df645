#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "load/import/polyline.hpp"
#include "load/resources/resources.hpp"

namespace animac {

// The visible lines of an SVG drawing, with Y up and at any scale. Throws Error.
// The drawing is sanitized, librsvg and cairo flatten it to plain fills and strokes, and those are
// rasterized to find which of their lines show.
Polylines read_svg(Resources& resources, std::string_view text, const std::string& file,
                   std::vector<Diagnostic>& warnings);

}  // namespace animac
