// What the kernels for packs share. Like simd-inl.hpp, it has a toggling guard.
#if defined(ANIMAC_BEAM_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_PACK_INL
#undef ANIMAC_BEAM_PACK_INL
#else
#define ANIMAC_BEAM_PACK_INL
#endif

#include "core/beam/mesh/pack.hpp"
#include "core/beam/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

// A pack is one vector, or several narrower ones.
static_assert(std::is_same_v<Tag, hn::CappedTag<float, pack_size>>);

// Calls `work(pack, lane)` for the start of each vector in a run of packs.
template <class Work>
HWY_INLINE void each_vector(std::size_t first, std::size_t end, Work work) {
  for (std::size_t pack = first; pack < end; ++pack) {
    for (std::size_t lane = 0; lane < pack_size; lane += hn::Lanes(Tag())) work(pack, lane);
  }
}

HWY_INLINE float least_lane(Floats of) { return hn::GetLane(hn::MinOfLanes(Tag(), of)); }
HWY_INLINE float greatest_lane(Floats of) { return hn::GetLane(hn::MaxOfLanes(Tag(), of)); }

HWY_INLINE Floats dot(Floats x, Floats y, Floats z, Floats with_x, Floats with_y, Floats with_z) {
  return hn::MulAdd(z, with_z, hn::MulAdd(y, with_y, hn::Mul(x, with_x)));
}

// Twice the area of each triangle, as a vector out of its anticlockwise side.
HWY_INLINE void area_of(const TrianglePack& pack, std::size_t lane, Floats& x, Floats& y,
                        Floats& z) {
  using Corners = std::array<Pack<float>, 3>;
  const auto cross = [lane](const Corners& u, const Corners& v) HWY_ATTR {
    const auto side = [lane](const Corners& axis, std::size_t corner) HWY_ATTR {
      return hn::Sub(load(&axis[corner][lane]), load(&axis[0][lane]));
    };
    return hn::MulSub(side(u, 1), side(v, 2), hn::Mul(side(v, 1), side(u, 2)));
  };
  x = cross(pack.y, pack.z);
  y = cross(pack.z, pack.x);
  z = cross(pack.x, pack.y);
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
