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
  int within = unclipped;  // an enclosing clip, which also applies
};

// One fill or one stroke.
struct PaintOp {
  Shape shape;
  glm::vec4 colour{0};  // RGBA; a gradient is reduced to one colour
  bool opaque = false;
  int clip = unclipped;
  float stroke_width = 0;  // 0 for a fill
  std::vector<float> dashes;
  float dash_offset = 0;
  bool capped = false;  // so that a dash of no length is a dot
};

// Operations that cover one another, and are then made translucent together.
struct Layer {
  std::size_t first, end;
  float alpha;
};

// A drawing's fills and strokes, in painting order. Y is down.
struct DisplayList {
  std::vector<PaintOp> ops;
  std::vector<Clip> clips;
  std::vector<Layer> layers;  // each before those inside it
};

// A small ring, which is how a dot is drawn.
Polyline dot_at(const glm::vec3& centre, float radius);

// Reads only the plain SVG that cairo writes. Curves are flattened to within `tolerance`. Throws
// Error, naming `file`, if they need too many points.
DisplayList read_display_list(const Node& root, float tolerance, const std::string& file);

}  // namespace animac::svg
