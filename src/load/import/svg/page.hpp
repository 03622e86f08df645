#pragma once

#include <glm/vec2.hpp>
#include <string>

#include "load/import/svg/xml.hpp"
#include "load/resources/resources.hpp"

namespace animac::svg {

// The part of a drawing that shows, and the shape that it is fitted to.
struct Page {
  SvgBox box;
  glm::dvec2 size{box.width, box.height};
  std::string fit = "xMidYMid";  // as for preserveAspectRatio

  bool has_area() const { return box.width > 0 && box.height > 0; }
  std::string attributes() const;
};

// From the viewBox, or else the size. It has no area if neither is given.
Page page_of(const Node& svg);
Page page_round(const SvgBox& ink);

// librsvg draws nothing in a viewBox with a side under this.
inline constexpr double least_view_box = 1.0 / 256;

// Scales such a page up, with all that is on it.
void enlarge_tiny_page(Node& root);

}  // namespace animac::svg
