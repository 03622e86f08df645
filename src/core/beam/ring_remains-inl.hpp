// What shadows have left of some rings. Like simd-inl.hpp, it has a toggling guard.
#if defined(ANIMAC_BEAM_RING_REMAINS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_RING_REMAINS_INL
#undef ANIMAC_BEAM_RING_REMAINS_INL
#else
#define ANIMAC_BEAM_RING_REMAINS_INL
#endif

#include <bit>

#include "core/base/bounded_vector.hpp"
#include "core/beam/rings.hpp"
#include "core/beam/shadow_planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

// A place on a ring is counted in steps between probes, from the start of its near side. What
// remains of each is one stretch, which in a few has holes. `i` counts from the first ring here.
class RingRemains {
 public:
  static constexpr std::size_t most_vectors = 8;
  static constexpr std::size_t most_rings = most_vectors * lane_count;
  using Column = std::array<float, most_rings>;

  // Takes as many rings from `first` as fit.
  HWY_INLINE void start(const Rings& rings, std::size_t first, float density) {
    first_ = first;
    along = rings.along + first;
    radius = rings.radius + first;
    half_arc = rings.half_arc + first;
    const std::size_t count = std::min(rings.size() - first, most_rings);
    facing = holed_ = 0;
    for (size = 0; size < count; size += lane_count) {
      const Floats arc = 2 * load(half_arc + size);
      const Floats number = steps_round(arc, load(radius + size), density);
      const Mask faces_eye = (arc > 0) & hn::FirstN(Tag(), count - size);
      store(number, &steps_[size]);
      store(arc / number, &turn[size]);
      store(all(0), &from[size]);
      store(hn::IfThenElseZero(faces_eye, number), &to[size]);
      facing |= std::uint64_t{bits_of(faces_eye)} << size;
    }
  }

  // Hides a stretch of each of a vector of rings. One that lies before the start hides nothing.
  HWY_INLINE void subtract(std::size_t i, Floats low, Floats high) {
    const Floats first = load(&from[i]);
    const Floats last = load(&to[i]);
    const Mask spares_first = low > first;
    const Mask spares_last = high < last;
    store(select(spares_first, first, Max(first, high)), &from[i]);
    store(select(hn::AndNot(spares_last, spares_first), Min(last, low), last), &to[i]);
    std::array<float, lane_count> lows, highs;
    store(low, lows.data());
    store(high, highs.data());
    for (unsigned left = bits_of(spares_first & spares_last); left != 0; left &= left - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(left));
      add_hole(i + lane, {lows[lane], highs[lane]});
    }
  }

  // Rings in a row make one span, if each has one line that overlaps the last and is no sliver.
  HWY_INLINE void finish(Rings& rings, BoundedVector<VisibleSpan>& spans) const {
    float* const from_angle = rings.from + first_;
    float* const to_angle = rings.to + first_;
    std::uint64_t shown = 0, single = 0, overlapping = 0;
    for (std::size_t i = 0; i < size; i += lane_count) {
      const Floats first = load(&from[i]);
      const Floats last = load(&to[i]);
      const Floats steps = load(&steps_[i]);
      const Floats half = load(half_arc + i);
      const Mask shows = first < last;
      const Mask is_kept = (first == all(0)) | (last == steps) | (last - first > 2);
      store(select(shows, half * (2 * (first / steps) - 1), -half), from_angle + i);
      store(select(shows, half * (2 * (last / steps) - 1), half), to_angle + i);
      shown |= std::uint64_t{bits_of(shows)} << i;
      single |= std::uint64_t{bits_of(shows & is_kept)} << i;
    }
    for (std::size_t i = 0; i < size; i += lane_count) {
      const Mask overlaps = (load(from_angle + i) < load(to_angle + i - 1)) &
                            (load(from_angle + i - 1) < load(to_angle + i));
      overlapping |= std::uint64_t{bits_of(overlaps)} << i;
    }
    single &= ~holed_;
    const std::uint64_t repeating = single & single << 1U & overlapping;
    for (std::uint64_t left = shown & ~repeating; left != 0; left &= left - 1) {
      const auto i = static_cast<std::size_t>(std::countr_zero(left));
      add_spans(i, static_cast<std::uint32_t>(std::countr_one(repeating >> i >> 1U)), spans);
    }
  }

  std::size_t size;      // a whole number of vectors
  std::uint64_t facing;  // a bit for each ring that has a near side
  const float *along, *radius, *half_arc;
  alignas(32) Column turn;  // the angle of a step
  alignas(32) Column from, to;

 private:
  struct Hole {
    float from, to;
  };

  // In order. Each covers a probe, and they are joined if under a step apart.
  struct Holes {
    std::size_t size;
    std::array<Hole, RingSight::most_steps / 2 + 1> holes;
  };

  HWY_INLINE void add_hole(std::size_t i, Hole added) {
    auto& [count, holes] = holes_[i];
    if ((holed_ >> i & 1U) == 0) count = 0;
    holed_ |= std::uint64_t{1} << i;
    std::size_t kept = 0;
    for (const Hole& hole : std::span(holes).first(count)) {
      if (hole.from > added.to + 1 || hole.to < added.from - 1) {
        holes[kept++] = hole;
      } else {
        added = {std::min(added.from, hole.from), std::max(added.to, hole.to)};
      }
    }
    count = std::min(kept + 1, holes.size());
    std::size_t place = count - 1;
    for (; place > 0 && holes[place - 1].from > added.from; --place)
      holes[place] = holes[place - 1];
    holes[place] = added;
  }

  HWY_INLINE void add_spans(std::size_t i, std::uint32_t repeats,
                            BoundedVector<VisibleSpan>& spans) const {
    float first = from[i];
    const auto add_up_to = [&](float last) HWY_ATTR {
      if (first >= last) return;
      spans.push_back(
          {static_cast<std::uint32_t>(first_ + i), first / steps_[i], last / steps_[i], repeats});
    };
    if ((holed_ >> i & 1U) != 0) {
      for (const Hole& hole : std::span(holes_[i].holes).first(holes_[i].size)) {
        add_up_to(std::min(hole.from, to[i]));
        first = std::max(first, hole.to);
      }
    }
    add_up_to(to[i]);
  }

  std::size_t first_;
  std::uint64_t holed_;
  alignas(32) Column steps_;
  std::array<Holes, most_rings> holes_;
};

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
