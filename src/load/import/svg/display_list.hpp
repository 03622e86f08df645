#pragma once

#include <glm/vec4.hpp>
#include <vector>

#include "load/import/polyline.hpp"
#include "load/import/svg/xml.hpp"

namespace animac::svg {

// An area, bounded by closed lines.
struct Shape {
  Polylines lines;
  bool even_odd = false;
};

inline constexpr int unclipped = -1;

struct Clip {
  Shape shape;
  int within = unclipped;  // another clip, which holds too
};

// One fill or one stroke.
struct PaintOp {
  Shape shape;
  glm::vec4 colour{0};  // red, green, blue and alpha. A gradient has one colour that stands for it.
  bool opaque = false;
  int clip = unclipped;
  float stroke_width = 0;  // 0 for a fill
  std::vector<float> dashes;
  float dash_offset = 0;
};

// A drawing on its page, in the order of painting. Y is down.
struct DisplayList {
  std::vector<PaintOp> ops;
  std::vector<Clip> clips;
};

// Reads the plain SVG that cairo writes, and no other. Curves are followed to within `tolerance`.
// Throws Error, naming `file`, if they need too many points.
DisplayList read_display_list(const Node& root, float tolerance, const std::string& file);

}  // namespace animac::svg
