#include "core/scope/spot_grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/scope/spot_grid.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace animac::spot_grid::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, slack>;
using Floats = hn::Vec<Tag>;

// NaN gives `low`.
HWY_INLINE Floats held_from(float low, Floats v) {
  const Floats floor = hn::Set(Tag(), low);
  return hn::Min(hn::IfThenElse(hn::Gt(v, floor), v, floor), hn::Set(Tag(), 1));
}

HWY_INLINE auto place_on(const Axis& axis, float steps, std::size_t i) {
  const Tag tag;
  const Floats level = hn::MulAdd(
      hn::LoadU(tag, axis.x + i), hn::Set(tag, axis.per_x),
      hn::MulAdd(hn::LoadU(tag, axis.y + i), hn::Set(tag, axis.per_y), hn::Set(tag, axis.offset)));
  const Floats place =
      hn::MulAdd(held_from(-1, level), hn::Set(tag, steps), hn::Set(tag, side / 2.0F));
  hn::StoreU(place, tag, axis.places + i);
  return hn::ConvertTo(hn::RebindToSigned<Tag>(),
                       hn::Mul(place, hn::Set(tag, 1.0F / square_steps)));
}

void place_lanes(std::array<Axis, 2> axes, float steps, std::size_t size, std::int32_t* tiles) {
  static_assert(tiles_side == 1 << 6);
  const Axis across = axes[0];  // copies, which no store can change
  const Axis up = axes[1];
  for (std::size_t i = 0; i < size; i += hn::Lanes(Tag())) {
    hn::StoreU(hn::Add(place_on(across, steps, i), hn::ShiftLeft<6>(place_on(up, steps, i))),
               hn::RebindToSigned<Tag>(), tiles + i);
  }
}

void take_light_lanes(const float* z, std::size_t size, float* light) {
  for (std::size_t i = 0; i < size; i += hn::Lanes(Tag()))
    hn::StoreU(held_from(0, hn::LoadU(Tag(), z + i)), Tag(), light + i);
}

float most_light_lanes(const float* tiles) {
  const Tag tag;
  Floats most = hn::Zero(tag);
  for (const float* at = tiles; at < tiles + tile_count; at += hn::Lanes(tag)) {
    const float* above = at + tiles_side;
    most = hn::Max(most, hn::Add(hn::Add(hn::LoadU(tag, at), hn::LoadU(tag, at + 1)),
                                 hn::Add(hn::LoadU(tag, above), hn::LoadU(tag, above + 1))));
  }
  return hn::GetLane(hn::MaxOfLanes(tag, most));
}

}  // namespace
}  // namespace animac::spot_grid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac::spot_grid {

HWY_EXPORT(place_lanes);
HWY_EXPORT(take_light_lanes);
HWY_EXPORT(most_light_lanes);

void place(std::array<Axis, 2> axes, float steps, std::size_t size, std::int32_t* tiles) noexcept {
  HWY_DYNAMIC_DISPATCH(place_lanes)(axes, steps, size, tiles);
}

void take_light(const float* z, std::size_t size, float* light) noexcept {
  HWY_DYNAMIC_DISPATCH(take_light_lanes)(z, size, light);
}

float most_light(const float* tiles) noexcept {
  return HWY_DYNAMIC_DISPATCH(most_light_lanes)(tiles);
}

}  // namespace animac::spot_grid
#endif
