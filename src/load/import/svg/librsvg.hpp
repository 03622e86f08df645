#pragma once

#include <string>

namespace animac::svg {

struct Rectangle {
  double x = 0, y = 0, width = 0, height = 0;
};

// librsvg is loaded at the first call of either of these. They throw Error, naming `file`.

// The document as cairo writes it out again, on a page of this size: styles, units, copies, markers
// and text are all resolved, and only paths, clips and masks are left.
std::string flatten_svg(const std::string& document, double width, double height,
                        const std::string& file);

// The bounding box of a document that has no size of its own.
Rectangle ink_bounds(const std::string& document, const std::string& file);

}  // namespace animac::svg
