// Lets a kernel be written as plain arithmetic. It needs fixed_lanes.hpp, and like simd-inl.hpp it
// has a toggling guard.
#if defined(ANIMAC_BEAM_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_ARITHMETIC_INL
#undef ANIMAC_BEAM_ARITHMETIC_INL
#else
#define ANIMAC_BEAM_ARITHMETIC_INL
#endif

#include <array>
#include <cstdint>

#include "core/beam/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

using animac::mix, animac::saturate;
using hn::Abs, hn::Floor, hn::Max, hn::Min, hn::Sqrt;

inline constexpr std::size_t lane_count = hn::MaxLanes(Tag());

HWY_INLINE Floats operator-(Floats a) { return hn::Neg(a); }
HWY_INLINE Floats operator+(Floats a, float b) { return a + all(b); }
HWY_INLINE Floats operator-(Floats a, float b) { return a - all(b); }
HWY_INLINE Floats operator-(float a, Floats b) { return all(a) - b; }
HWY_INLINE Floats operator*(float a, Floats b) { return all(a) * b; }
HWY_INLINE Floats operator/(float a, Floats b) { return all(a) / b; }
HWY_INLINE Mask operator<(Floats a, float b) { return a < all(b); }
HWY_INLINE Mask operator>(Floats a, float b) { return a > all(b); }
HWY_INLINE Mask operator&(Mask a, Mask b) { return hn::And(a, b); }
HWY_INLINE Mask operator|(Mask a, Mask b) { return hn::Or(a, b); }

HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Tag(), mask); }
HWY_INLINE Floats select(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask, yes, no); }
HWY_INLINE Floats saturate(Floats x) { return clamp(x, all(0), all(1)); }
HWY_INLINE Floats counting_from(float first) { return hn::Iota(Tag(), 0) + first; }
HWY_INLINE float least_of(Floats x) { return hn::GetLane(hn::MinOfLanes(Tag(), x)); }
HWY_INLINE float most_of(Floats x) { return hn::GetLane(hn::MaxOfLanes(Tag(), x)); }

// A mask is kept as a byte, with a bit for each lane.
HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag(), mask, bytes.data());
  return bytes[0];
}

HWY_INLINE Mask mask_of(unsigned bits) {
  const std::array<std::uint8_t, 8> bytes{static_cast<std::uint8_t>(bits)};
  return hn::LoadMaskBits(Tag(), bytes.data());
}

// Cosine and sine.
struct Phasor {
  Floats cos, sin;
};

HWY_INLINE Phasor phasor(Floats angle, Floats radius = all(1)) {
  Phasor parts;
  resolve(radius, angle, parts.cos, parts.sin);
  return parts;
}

// Good to 7e-4 (a least-squares fit on the first octant).
HWY_INLINE Floats angle_of(Floats x, Floats y) {
  const Floats tan = Min(Abs(x), Abs(y)) / Max(Max(Abs(x), Abs(y)), all(1e-20F));
  Floats angle = tan * polynomial(tan * tan, 0.995354F, -0.288679F, 0.079331F);
  angle = select(Abs(y) > Abs(x), pi / 2 - angle, angle);
  return hn::CopySign(select(x < 0, pi - angle, angle), y);
}

// A ProfilePoint in each lane.
struct ProfilePoints {
  Floats along, radius;
};

HWY_INLINE ProfilePoints mix(const ProfilePoints& from, const ProfilePoints& to, Floats share) {
  return {mix(from.along, to.along, share), mix(from.radius, to.radius, share)};
}

HWY_INLINE ProfilePoints select(Mask mask, const ProfilePoints& yes, const ProfilePoints& no) {
  return {select(mask, yes.along, no.along), select(mask, yes.radius, no.radius)};
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
