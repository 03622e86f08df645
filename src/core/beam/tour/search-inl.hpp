// SIMD helpers for the tour's searches. The guard toggles, as in simd-inl.hpp.
#if defined(ANIMAC_BEAM_TOUR_SEARCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_TOUR_SEARCH_INL
#undef ANIMAC_BEAM_TOUR_SEARCH_INL
#else
#define ANIMAC_BEAM_TOUR_SEARCH_INL
#endif

#include <array>

#include "core/beam/simd-inl.hpp"
#include "core/beam/tour/step.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::tour::HWY_NAMESPACE {

using namespace animac::HWY_NAMESPACE;
using hn::Add, hn::Lt, hn::Max, hn::Min, hn::Mul, hn::MulAdd, hn::Sub;

static_assert(hn::MaxLanes(Tag()) <= 8, "the tour pads its columns to multiples of eight");

HWY_INLINE Index width() { return static_cast<Index>(hn::Lanes(Tag())); }

// The numbers from `first` on, which floats hold exactly.
HWY_INLINE Floats counting_from(Index first) {
  return Add(hn::Iota(Tag(), 0), all(static_cast<float>(static_cast<int>(first))));
}

// A bit for each lane.
HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Tag(), mask, bytes.data());
  return bytes[0];
}

HWY_INLINE float least_lane(Floats x) { return hn::GetLane(hn::MinOfLanes(Tag(), x)); }
HWY_INLINE float greatest_lane(Floats x) { return hn::GetLane(hn::MaxOfLanes(Tag(), x)); }

HWY_INLINE Floats length_squared(Floats x, Floats y, Floats z) {
  return MulAdd(z, z, MulAdd(y, y, Mul(x, x)));
}

// How far each range lies outside the one from `low` to `high`.
HWY_INLINE Floats gap(Floats from, Floats to, float low, float high) {
  return Max(Max(Sub(all(low), to), Sub(from, all(high))), all(0));
}

// The square of each point's distance from a box. Depth counts `depth_scale` times.
HWY_INLINE Floats gap_squared(Floats x, Floats y, Floats z, const Box& box, float depth_scale = 1) {
  return length_squared(gap(x, x, box.low.x, box.high.x), gap(y, y, box.low.y, box.high.y),
                        Mul(all(depth_scale), gap(z, z, box.low.z, box.high.z)));
}

HWY_INLINE Index index_in(Ints indices, Index lane) {
  std::array<int, 8> lanes{};
  hn::StoreU(indices, IntTag(), lanes.data());
  return static_cast<Index>(lanes[lane]);
}

struct Least {
  float cost;
  Index index;
};

// The least of the costs from `first` to `end`. `costs_at` gives a vector of them.
template <class Costs>
HWY_INLINE Least least_of(Index first, Index end, Costs costs_at) {
  const Floats past = all(static_cast<float>(static_cast<int>(end)));
  Floats index = counting_from(first);
  Floats least = all(endless);
  Floats where = index;
  for (Index i = first; i < end; i += width()) {
    const Floats cost = hn::IfThenElse(Lt(index, past), costs_at(i), all(endless));
    const Mask is_less = Lt(cost, least);
    least = hn::IfThenElse(is_less, cost, least);
    where = hn::IfThenElse(is_less, index, where);
    index = Add(index, all(static_cast<float>(width())));
  }
  const Floats overall = hn::MinOfLanes(Tag(), least);
  const auto lane = static_cast<Index>(hn::FindFirstTrue(Tag(), hn::Eq(least, overall)));
  return {hn::GetLane(overall), index_in(hn::ConvertTo(IntTag(), where), lane)};
}

}  // namespace animac::tour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
