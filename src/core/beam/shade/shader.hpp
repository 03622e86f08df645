#pragma once

#include "core/beam/drawing.hpp"
#include "core/beam/shade/shading.hpp"

namespace animac {

// One chain's samples. Each array has room for a last vector to run on.
struct ShaderRun {
  const Solid* solid;
  StrokeKind stroke_kind;
  std::size_t size;
  const float *along, *radius, *angle;
  // The beam slows at the ends of a line and where the skin turns away, which would outshine any
  // shading. `pace` times the skin's area on the screen per radian is the gain that undoes that,
  // and `trust` how far to apply it.
  const float *pace, *trust;
  float evenness;

  float *x, *y, *depth;  // in view space
  float *gain, *red, *green, *blue;
};

// Of the mean: the most that evening out can leave.
inline constexpr float even_gain = 0.6F;

// Works out where each sample is, how bright, and what colour.
void shade(const ShaderRun& run, const Shading& shading, const Lens& lens) noexcept;

}  // namespace animac
