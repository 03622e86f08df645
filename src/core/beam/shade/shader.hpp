#pragma once

#include "core/beam/drawing.hpp"
#include "core/beam/shade/shading.hpp"

namespace animac {

// One chain's samples. Each array is padded for a last whole vector.
struct ShaderRun {
  const Solid* solid;
  StrokeKind stroke_kind;
  std::size_t size;
  const float *along, *radius, *angle;
  // The beam slows at the ends of a line and where the skin turns away, which would outshine any
  // shading. `pace` times the skin's area on the screen per radian is the gain that undoes that,
  // and `trust` is the weight to apply it with. A mesh is lit as it is planned, and `pace` is its
  // gain.
  const float *pace, *trust;
  float evenness;

  float *x, *y, *depth;  // in view space
  float *gain, *red, *green, *blue;
};

// The most light that evening out can leave, as a fraction of the mean.
inline constexpr float even_gain = 0.6F;

// Computes each sample's position, brightness and colour.
void shade(const ShaderRun& run, const Shading& shading, const Lens& lens) noexcept;

}  // namespace animac
