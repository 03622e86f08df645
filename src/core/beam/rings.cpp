#include "core/beam/rings.hpp"

#include "core/base/paced_yield.hpp"
#include "core/beam/fixed_lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/rings.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

// How a bone's outline is divided. Rows below 0 are on the first cap.
struct Rows {
  Rows(const Solid& solid, const DrawStyle& style, float line_spacing, std::size_t capacity)
      : spacing(line_spacing),
        shortfall(style.between_lines ? spacing / 2 : 0),
        most(static_cast<float>(capacity)),
        base(solid.facets.front().length),
        side(solid.side_length),
        top(solid.facets.back().length),
        on_side(in(side)) {}

  HWY_INLINE float in(float length) const {
    const float sliver = 1e-3F * spacing;  // what rounding may leave over
    return length > sliver ? std::min(std::ceil((length - sliver + shortfall) / spacing), most) : 0;
  }

  // How far along the outline each row begins.
  HWY_INLINE Floats start(Floats row) const {
    const auto covered = [&](Floats rows, float length) HWY_ATTR {
      return clamp(polynomial(rows, -shortfall, spacing), all(0), all(length));
    };
    return base - covered(-row, base) + covered(row, side) + covered(row - on_side, top);
  }

  float spacing;
  float shortfall;  // of the row beside a rim
  float most;
  float base, side, top;  // lengths
  float on_side;
};

struct RingPlaces {
  ProfilePoints edge, middle;
  ProfilePoints heading;  // at the middle
};

// Walks along the facets, never backward.
class OutlineWalk {
 public:
  explicit OutlineWalk(const Solid& solid)
      : facet_(solid.facets.data()), last_(&solid.facets.back()) {}

  HWY_INLINE RingPlaces go_to(Floats edge, Floats middle) {
    RingPlaces places{at(edge), at(middle), heading()};
    while (facet_ != last_ && any(middle > passed_ + facet_->length)) {
      passed_ += (facet_++)->length;
      places = {select(edge > passed_, at(edge), places.edge),
                select(middle > passed_, at(middle), places.middle),
                select(middle > passed_, heading(), places.heading)};
    }
    return places;
  }

 private:
  HWY_INLINE ProfilePoints at(Floats distance) const {
    return {polynomial(distance - passed_, facet_->from.along, facet_->heading.along),
            polynomial(distance - passed_, facet_->from.radius, facet_->heading.radius)};
  }
  HWY_INLINE ProfilePoints heading() const {
    return {all(facet_->heading.along), all(facet_->heading.radius)};
  }

  const Facet* facet_;
  const Facet* last_;
  float passed_ = 0;
};

// `fast_acos`.
HWY_INLINE Floats arc_cosine(Floats x) {
  const Floats acute =
      Sqrt(1 - Abs(x)) * polynomial(Abs(x), 1.5707288F, -0.2121144F, 0.074261F, -0.0187293F);
  return select(x < 0, pi - acute, acute);
}

// The first half of Facing::of_plain.
HWY_INLINE void store_slant(const RingPlaces& places, const Solid& solid, const Lens& lens,
                            Rings& rings, std::size_t i) {
  const auto [forward, widening] = places.heading;
  store(solid.eye_away * forward, rings.swing + i);
  store(lens.convergence * (widening * places.middle.along - forward * places.middle.radius) -
            solid.eye_along * widening,
        rings.lean + i);
}

// The second half, and with no Z `trimmed_when_edge_on`.
HWY_INLINE void store_near_side(Rings& rings, std::size_t i, bool trims) {
  const Floats swing = load(rings.swing + i);
  const Floats lean = load(rings.lean + i);
  const Floats least = Max(Facing::grazing * (swing + lean), all(Facing::edge_on));
  const Floats cos = clamp((least - lean) / Max(swing, all(1e-12F)), all(-1), all(1));
  Floats half_arc = arc_cosine(cos);
  Floats sin = Sqrt(1 - cos * cos);
  if (trims) {
    const Floats share = Facing::untrimming * (swing + lean);
    half_arc = half_arc * saturate(share);
    sin = select(share < 1, phasor(half_arc).sin, sin);
  }
  store(half_arc, rings.half_arc + i);
  store(2 * (swing * sin + lean * half_arc), rings.breadth + i);
  store(all(0), rings.centre + i);
  store(-half_arc, rings.from + i);
  store(half_arc, rings.to + i);
}

// On a shaped bone each ring faces its own way.
HWY_NOINLINE void face_shaped(Rings& rings, std::size_t first, const ProfilePoints& heading,
                              const Solid& solid, const Lens& lens, const DrawStyle& style) {
  std::array<float, lane_count> forward{}, widening{};
  store(heading.along, forward.data());
  store(heading.radius, widening.data());
  for (std::size_t lane = 0, i = first; lane < lane_count; ++lane, ++i) {
    Facing facing =
        Facing::of_shaped(rings.middle(i), {forward[lane], widening[lane]}, solid, lens);
    if (!style.can_blank) facing = facing.trimmed_when_edge_on();
    rings.swing[i] = facing.swing;
    rings.lean[i] = facing.lean;
    rings.half_arc[i] = facing.half_arc;
    rings.breadth[i] = facing.breadth;
    rings.centre[i] = facing.centre;
    rings.from[i] = facing.centre - facing.half_arc;
    rings.to[i] = facing.centre + facing.half_arc;
  }
}

// Fills a vector of rings from `i` with what `take` finds in each of the others' columns. The rings
// that it passes over are `passed` from those.
template <class Take>
HWY_INLINE void copy_columns(Rings& rings, std::size_t i, const Rings& others, int passed,
                             Take take) {
  constexpr std::array columns{&Rings::row,    &Rings::width, &Rings::along,    &Rings::radius,
                               &Rings::swing,  &Rings::lean,  &Rings::half_arc, &Rings::breadth,
                               &Rings::centre, &Rings::from,  &Rings::to};
  for (const auto column : columns) store(take(others.*column), rings.*column + i);
  store(take(others.along + passed), rings.edge_along + i);
  store(take(others.radius + passed), rings.edge_radius + i);
}

HWY_INLINE Floats every_second(const float* from) {
  Floats taken, passed;
  hn::LoadInterleaved2(Tag(), from, taken, passed);
  return taken;
}

}  // namespace

// The last vector of the way out spills into the way back, which then overwrites it.
void copy_loop_lanes(Rings& rings, const Rings& others, const Rings::Loop loop, Yield yield) {
  PacedYield paced(yield);
  for (std::size_t i = 0; i < loop.outs; i += lane_count) {
    copy_columns(rings, i, others, -1, [&](const float* column) HWY_ATTR {
      return every_second(column + loop.out + 2 * i);
    });
    paced.after(20);
  }
  for (std::size_t i = 0; i < loop.backs; i += lane_count) {
    copy_columns(rings, loop.outs + i, others, 1, [&](const float* column) HWY_ATTR {
      return hn::Reverse(Tag(), every_second(column + loop.back - 2 * (i + lane_count - 1)));
    });
    paced.after(20);
  }
}

std::size_t cut_lanes(Rings& rings, std::size_t capacity, const Solid& solid, const Lens& lens,
                      const DrawStyle& style, float spacing) {
  const Rows rows(solid, style, spacing, capacity);
  const bool is_shaped = solid.shaped && !style.spin;
  const auto rows_on = [&](const Facet& cap) HWY_ATTR {
    const bool may_show =
        solid.shaped || style.spin || Facing::lean_of(cap, solid, lens) > Facing::edge_on;
    return may_show ? rows.in(cap.length) : 0;
  };
  const float on_base = rows_on(solid.facets.front());
  const auto size = static_cast<std::size_t>(
      std::min(on_base + rows.on_side + rows_on(solid.facets.back()), rows.most));

  OutlineWalk walk(solid);
  PacedYield yield(style.yield);
  Floats row = counting_from(-on_base);
  for (std::size_t i = 0; i <= size; i += lane_count, row = row + float{lane_count}) {
    const Floats start = rows.start(row);
    const Floats width = rows.start(row + 1) - start;
    const RingPlaces places = walk.go_to(start, start + 0.5F * width);
    store(row, rings.row + i);
    store(width, rings.width + i);
    store(places.middle.along, rings.along + i);
    store(places.middle.radius, rings.radius + i);
    store(places.edge.along, rings.edge_along + i);
    store(places.edge.radius, rings.edge_radius + i);
    if (style.spin) {
      store(all(Facing::see_through().swing), rings.swing + i);
      store(all(Facing::see_through().lean), rings.lean + i);
    } else if (is_shaped) {
      face_shaped(rings, i, {places.heading.along, places.heading.radius}, solid, lens, style);
    } else {
      store_slant(places, solid, lens, rings, i);
    }
    yield.after(is_shaped ? 60 * lane_count : 10);
  }
  for (std::size_t i = 0; i <= size && !is_shaped; i += lane_count) {
    store_near_side(rings, i, !style.can_blank);
    yield.after(6);
  }
  return size;
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(cut_lanes);
HWY_EXPORT(copy_loop_lanes);

// Each column has room for two vectors before and after it, and starts on a different set of the
// cache.
Rings::Rings(std::size_t capacity)
    : capacity_(capacity),
      stride_(((capacity + 31) / 16 | 5) * 16),
      numbers_(16 + columns * stride_ + 8) {
  const std::array<float**, columns> fields{&row,         &width, &along, &radius,   &edge_along,
                                            &edge_radius, &swing, &lean,  &half_arc, &breadth,
                                            &centre,      &from,  &to};
  float* const first = vector_aligned(numbers_.data() + 16);
  for (std::size_t i = 0; i < columns; ++i) *fields[i] = first + i * stride_;
}

void Rings::cut(const Solid& solid, const Lens& lens, const DrawStyle& style,
                float spacing) noexcept {
  size_ = HWY_DYNAMIC_DISPATCH(cut_lanes)(*this, capacity_, solid, lens, style, spacing);
}

void Rings::copy_loop(const Rings& others, const Loop& loop, Yield yield) noexcept {
  HWY_DYNAMIC_DISPATCH(copy_loop_lanes)(*this, others, loop, yield);
}

}  // namespace animac
#endif
