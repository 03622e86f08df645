#include "core/scope/spot_grid.hpp"

#include <algorithm>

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

using IntTag = hn::RebindToSigned<Tag>;

// In tiles from the grid's corner. NaN goes to the low edge.
HWY_INLINE Floats place_on(const Axis& axis, float steps, std::size_t i) {
  const Tag tag;
  constexpr float middle = tiles_side / 2.0F;
  const float scale = steps / square_steps;
  const Floats place =
      hn::MulAdd(hn::LoadU(tag, axis.x + i), hn::Set(tag, scale * axis.per_x),
                 hn::MulAdd(hn::LoadU(tag, axis.y + i), hn::Set(tag, scale * axis.per_y),
                            hn::Set(tag, middle + scale * axis.offset)));
  const Floats low = hn::Set(tag, middle - scale);
  return hn::Min(hn::IfThenElse(hn::Gt(place, low), place, low), hn::Set(tag, middle + scale));
}

// Adding 2^23 leaves a whole number in a float's low bits, which is quicker than converting it.
HWY_INLINE hn::Vec<IntTag> tile_in_low_bits(Floats across, Floats up) {
  const Tag tag;
  const Floats row = hn::MulAdd(hn::Floor(up), hn::Set(tag, tiles_side), hn::Set(tag, 0x1p23F));
  return hn::BitCast(IntTag(), hn::Add(row, hn::Floor(across)));
}

HWY_INLINE std::int32_t most_in_four(const std::int32_t* counts) {
  const IntTag tag;
  auto most = hn::Zero(tag);
  for (std::size_t column = 0; column < tiles_side; column += hn::Lanes(tag)) {
    auto below = hn::Zero(tag);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < tile_count; i += tiles_side) {
      const std::int32_t* const at = counts + column + i;
      const auto pair = hn::Add(hn::LoadU(tag, at), hn::LoadU(tag, at + 1));
      most = hn::Max(most, hn::Add(pair, below));
      below = pair;
    }
  }
  return hn::GetLane(hn::MaxOfLanes(tag, most));
}

std::int32_t count_lanes(const std::array<Axis, 2>& axes, float steps, std::size_t size,
                         std::int32_t* counts, Yield yield) {
  // Neighbouring samples mostly add to one tile, and each sum would wait for the last. So a batch
  // is counted in strands.
  constexpr std::size_t strands = 8;
  constexpr std::size_t strand = 32;
  HWY_ALIGN std::array<std::int32_t, strands * strand> tiles{};
  const auto count_one = [&](std::size_t i) { ++counts[static_cast<std::uint16_t>(tiles[i])]; };

  std::fill_n(counts, tile_count, 0);
  const Axis across = axes[0];  // copies, which no store can change
  const Axis up = axes[1];
  for (std::size_t first = 0; first < size; first += tiles.size()) {
    const std::size_t batch = std::min(size - first, tiles.size());
    for (std::size_t i = 0; i < batch; i += hn::Lanes(Tag())) {
      hn::Store(
          tile_in_low_bits(place_on(across, steps, first + i), place_on(up, steps, first + i)),
          IntTag(), &tiles[i]);
    }
    if (batch == tiles.size()) {
      for (std::size_t i = 0; i < strand; ++i) {
        for (std::size_t k = 0; k < strands; ++k) count_one(i + k * strand);
      }
    } else {
      for (std::size_t i = 0; i < batch; ++i) count_one(i);
    }
    if (first % 4096 == 0) yield();
  }
  return most_in_four(counts);
}

void place_lanes(const std::array<Axis, 2>& axes, float steps, std::size_t size,
                 std::int32_t* tiles) {
  const Tag tag;
  const Axis across = axes[0];
  const Axis up = axes[1];
  for (std::size_t i = 0; i < size; i += hn::Lanes(tag)) {
    const Floats column = place_on(across, steps, i);
    const Floats row = place_on(up, steps, i);
    hn::StoreU(hn::Mul(column, hn::Set(tag, square_steps)), tag, across.places + i);
    hn::StoreU(hn::Mul(row, hn::Set(tag, square_steps)), tag, up.places + i);
    hn::StoreU(hn::And(tile_in_low_bits(column, row), hn::Set(IntTag(), 0xFFFF)), IntTag(),
               tiles + i);
  }
}

}  // namespace
}  // namespace animac::spot_grid::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac::spot_grid {

HWY_EXPORT(count_lanes);
HWY_EXPORT(place_lanes);

std::int32_t count(const std::array<Axis, 2>& axes, float steps, std::size_t size,
                   std::int32_t* counts, Yield yield) noexcept {
  return HWY_DYNAMIC_DISPATCH(count_lanes)(axes, steps, size, counts, yield);
}

void place(const std::array<Axis, 2>& axes, float steps, std::size_t size,
           std::int32_t* tiles) noexcept {
  HWY_DYNAMIC_DISPATCH(place_lanes)(axes, steps, size, tiles);
}

}  // namespace animac::spot_grid
#endif
