#pragma once

#include <glm/mat4x4.hpp>
#include <span>

#include "load/import/polyline.hpp"

namespace animac::gpla {

// The side of the page in the format's screen units. A file gives neither the camera's sensor nor
// its aspect ratio, so the page is the square round Blender's usual sensor, 36 mm at 0.05 a mm.
inline constexpr double page_side = 1.8;

// Projects one object's strokes on a page that spans -0.5 to 0.5.
class Camera {
 public:
  // `matrix` is row-major, from the object to a camera that looks down -Z.
  Camera(double focal_length, std::span<const double, 16> matrix);

  // Adds the parts of the stroke that are in view. A point that is not finite leaves a gap, and
  // makes it return false.
  bool project(std::span<const glm::dvec3> stroke, Polylines& seen) const;

 private:
  glm::dmat4x3 to_view_;  // gives x, y and the distance by which to divide them
};

}  // namespace animac::gpla
