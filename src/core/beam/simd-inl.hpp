// SIMD helpers for the kernels. Highway compiles this once for each instruction set, so it has a
// toggling guard instead of `#pragma once`.
#if defined(ANIMAC_BEAM_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_SIMD_INL
#undef ANIMAC_BEAM_SIMD_INL
#else
#define ANIMAC_BEAM_SIMD_INL
#endif

#include <hwy/highway.h>

#include "core/base/maths.hpp"
#include "core/beam/solid.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A stroke lasts about ten samples, so wider vectors would mostly compute what is thrown away.
using Tag = hn::CappedTag<float, 8>;
using Floats = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
using IntTag = hn::RebindToSigned<Tag>;
using Ints = hn::Vec<IntTag>;

HWY_INLINE Floats all(float value) { return hn::Set(Tag(), value); }

HWY_INLINE Floats load(const float* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void store(Floats value, float* to) { hn::StoreU(value, Tag(), to); }

HWY_INLINE Floats mix(Floats from, Floats to, Floats share) {
  return hn::MulAdd(hn::Sub(to, from), share, from);
}

HWY_INLINE Floats clamp(Floats x, Floats low, Floats high) {
  return hn::Min(hn::Max(x, low), high);
}

HWY_INLINE Floats dot(Floats x, Floats y, Floats z, const glm::vec3& with) {
  return hn::MulAdd(z, all(with.z), hn::MulAdd(y, all(with.y), hn::Mul(x, all(with.x))));
}

// Coefficients from the constant up.
HWY_INLINE Floats polynomial(Floats /*x*/, float constant) { return all(constant); }

template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float constant, Rest... rest) {
  return hn::MulAdd(polynomial(x, rest...), x, all(constant));
}

// Polar to Cartesian. The sine and cosine are least-squares fits on Chebyshev nodes, good to 7e-6.
// Their even and odd terms are evaluated in parallel, which halves the latency.
HWY_INLINE void resolve(Floats radius, Floats angle, Floats& on_u, Floats& on_v) {
  const Floats a = hn::NegMulAdd(hn::Round(hn::Mul(angle, all(1 / two_pi))), all(two_pi), angle);
  const Floats a2 = hn::Mul(a, a);
  const Floats a4 = hn::Mul(a2, a2);
  const Floats cos =
      hn::MulAdd(a2, polynomial(a4, -0.499994211F, -0.00138587828F, -2.19725465e-07F),
                 polynomial(a4, 0.99999921F, 0.0416597756F, 2.42028487e-05F));
  const Floats sinc = hn::MulAdd(a2, polynomial(a4, -0.166624002F, -0.000192630826F),
                                 polynomial(a4, 0.999979107F, 0.00830884427F, 2.14700537e-06F));
  on_u = hn::Mul(radius, cos);
  on_v = hn::Mul(hn::Mul(radius, a), sinc);
}

HWY_INLINE void rotate(Floats cos, Floats sin, Floats& x, Floats& y) {
  const Floats turned_x = hn::NegMulAdd(sin, y, hn::Mul(cos, x));
  y = hn::MulAdd(sin, x, hn::Mul(cos, y));
  x = turned_x;
}

// From a bone's own axes to view space.
HWY_INLINE void to_view(const Solid& solid, Floats along, Floats on_u, Floats on_v, Floats& x,
                        Floats& y, Floats& z) {
  const auto part = [&](int i) HWY_ATTR {
    return hn::MulAdd(
        on_v, all(solid.v[i]),
        hn::MulAdd(on_u, all(solid.u[i]), polynomial(along, solid.start[i], solid.d[i])));
  };
  x = part(0);
  y = part(1);
  z = part(2);
}

// Solid::point, for one that is not shaped.
HWY_INLINE void skin_point(const Solid& solid, Floats along, Floats radius, Floats angle, Floats& x,
                           Floats& y, Floats& z) {
  Floats on_u, on_v;
  resolve(radius, angle, on_u, on_v);
  to_view(solid, along, on_u, on_v, x, y, z);
}

HWY_INLINE Mask behind(const Box& box, Floats x, Floats y, Floats depth) {
  const Mask within_x = hn::And(hn::Gt(x, all(box.low.x)), hn::Lt(x, all(box.high.x)));
  const Mask within_y = hn::And(hn::Gt(y, all(box.low.y)), hn::Lt(y, all(box.high.y)));
  return hn::And(hn::And(within_x, within_y), hn::Lt(depth, all(box.high.z)));
}

// Lens::magnification.
HWY_INLINE Floats magnification(const Lens& lens, Floats depth) {
  if (lens.convergence == 0) return all(1);
  const Floats distance = hn::NegMulAdd(all(lens.convergence), depth, all(1));
  return hn::Div(all(1), hn::Max(distance, all(Lens::nearest)));
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
