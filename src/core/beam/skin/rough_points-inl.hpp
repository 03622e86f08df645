// Like simd-inl.hpp, this has a toggling guard.
#if defined(ANIMAC_BEAM_ROUGH_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_ROUGH_POINTS_INL
#undef ANIMAC_BEAM_ROUGH_POINTS_INL
#else
#define ANIMAC_BEAM_ROUGH_POINTS_INL
#endif

#include <bit>

#include "core/beam/arithmetic-inl.hpp"
#include "core/beam/probe.hpp"
#include "core/beam/skin/surface-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

// For the bits of each mask, the lanes that are set. Highway's `Compress` has such a table, but
// GCC copies it to the stack at every call.
inline constexpr auto lanes_in = [] {
  std::array<std::array<std::int32_t, lane_count>, 1U << lane_count> table{};
  for (unsigned bits = 0; bits < table.size(); ++bits) {
    for (unsigned left = bits, n = 0; left != 0; left &= left - 1)
      table[bits][n++] = std::countr_zero(left);
  }
  return table;
}();

// Places in a solid's own axes, with its cross-section scaled back to a circle.
struct OwnPoints {
  Floats s, on_u, on_v;
};

// Points on probes' rays that may be under a rough solid's skin. Finding its thickness is a long
// chain of steps, so they are gathered until they can fill every lane of several short loops.
class RoughPoints {
 public:
  RoughPoints(Probes& probes, const Surface& surface) : probes_(probes), surface_(surface) {}

  // A point is under the skin if the thickness is over its `height`. `numbers` are of the probes.
  HWY_INLINE void add(Mask mask, const OwnPoints& points, Floats height, Floats numbers) {
    const unsigned bits = bits_of(mask);
    const auto lanes = hn::SetTableIndices(Tag(), lanes_in[bits].data());
    const std::size_t first = std::exchange(count_, count_ + hn::CountTrue(Tag(), mask));
    store(hn::TableLookupLanes(points.s, lanes), &s_[first]);
    store(hn::TableLookupLanes(points.on_u, lanes), &x_[first]);
    store(hn::TableLookupLanes(points.on_v, lanes), &y_[first]);
    store(hn::TableLookupLanes(height, lanes), &height_[first]);
    store(hn::TableLookupLanes(numbers, lanes), &numbers_[first]);
  }

  // Hides the probes whose points are under the skin, and forgets the points.
  HWY_NOINLINE void settle() {
    const std::size_t count = std::exchange(count_, 0);
    for (Column* column : {&s_, &x_, &y_}) store(all(0), &(*column)[count]);
    store(all(INFINITY), &height_[count]);

    for (std::size_t i = 0; i < count; i += lane_count) {
      const Floats angle = angle_of(load(&x_[i]), load(&y_[i]));
      store(angle, &angle_[i]);
      store(across_picture(angle), &x_[i]);
      store(load(&s_[i]), &y_[i]);
    }
    for (const Warp warp : surface_.relief > 0 ? surface_.warps : std::span<const Warp>()) {
      for (std::size_t i = 0; i < count; i += lane_count) {
        Floats x = load(&x_[i]), y = load(&y_[i]);
        unwarp({&warp, 1}, x, y);
        store(x, &x_[i]);
        store(y, &y_[i]);
      }
      probes_.yield.after(count / 4);
    }
    const Surface surface = surface_;  // a copy, which no store can change
    for (std::size_t i = 0; i < count; i += lane_count) {
      const Floats skin =
          thickness(surface, load(&s_[i]), load(&angle_[i]), load(&x_[i]), load(&y_[i]));
      store(load(&height_[i]) - skin, &height_[i]);
    }
    for (std::size_t i = 0; i < count; i += lane_count) {
      for (unsigned under = bits_of(load(&height_[i]) < 0); under != 0; under &= under - 1) {
        const auto probe = static_cast<std::size_t>(
            static_cast<int>(numbers_[i + static_cast<std::size_t>(std::countr_zero(under))]));
        probes_.lanes_seen[probe / lane_count] &= ~(1U << probe % lane_count);
      }
    }
    probes_.yield.after(3 * count);
  }

  // Afterwards there is room to add this many vectors.
  static constexpr std::size_t spare_vectors = 32;
  HWY_INLINE void make_room() {
    if (count_ > batch) settle();
  }

 private:
  static constexpr std::size_t batch = 192;
  using Column = std::array<float, batch + (spare_vectors + 1) * lane_count>;

  Probes& probes_;
  const Surface& surface_;
  std::size_t count_ = 0;
  alignas(32) Column s_, height_, numbers_, angle_;
  alignas(32) Column x_, y_;  // in the cross-section, and then in the picture
};

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
