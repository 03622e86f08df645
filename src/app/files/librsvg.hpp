#pragma once

#include <string>

#include "load/resources/resources.hpp"

namespace animac::svg {

// As in `Resources`. librsvg is loaded at the first call of either of these. They throw Error,
// naming `file`.
std::string flatten_svg(const std::string& document, double width, double height,
                        const std::string& file);
SvgBox ink_bounds(const std::string& document, const std::string& file);

}  // namespace animac::svg
