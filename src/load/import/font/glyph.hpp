#pragma once

#include "load/import/polyline.hpp"

namespace animac {

// Lettering is in Hershey's units, with Y up from the baseline.
inline constexpr float capital_height = 21;
inline constexpr float small_letter_height = 14;
inline constexpr float em_size = 30;

struct Glyph {
  Polylines strokes;
  float width = 0;

  // Adds another after this one.
  void append(const Glyph& next) {
    for (const Polyline& stroke : next.strokes) {
      for (glm::vec3& point : strokes.emplace_back(stroke)) point.x += width;
    }
    width += next.width;
  }

  // Scales it about the origin, and then moves it.
  void transform(const glm::vec3& scale, const glm::vec3& offset) {
    for (Polyline& stroke : strokes) {
      for (glm::vec3& point : stroke) point = point * scale + offset;
    }
  }
};

}  // namespace animac
