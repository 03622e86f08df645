#include "core/beam/patch_painter.hpp"

#include <bit>

#include "core/base/paced_yield.hpp"
#include "core/beam/fixed_lanes.hpp"
#include "core/beam/spacing.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/patch_painter.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/arithmetic-inl.hpp"

// Each lane has a line. Three loops find its direction, its turn into the next, and its stroke.
HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

using Batch = PatchPainter::Batch;

// Cubic::through and Cubic::eased, for a vector of cubics.
HWY_INLINE void store_through(Floats from, Floats via, Floats to, Floats dwell, Cubic* out) {
  const Floats half = 0.5F * (to - from);
  hn::StoreInterleaved4(via, half - half * dwell, from + half - via, half * dwell, Tag(),
                        reinterpret_cast<float*>(out));
}

HWY_INLINE void store_eased(Floats from, Floats to, Floats first_speed, Floats last_speed,
                            Cubic* out) {
  const Floats half = 0.5F * (to - from);
  const Floats c2 = 0.25F * half * (last_speed - first_speed);
  const Floats c3 = half * polynomial(first_speed + last_speed, -0.5F, 0.25F);
  hn::StoreInterleaved4(from + half - c2, half - c3, c2, c3, Tag(), reinterpret_cast<float*>(out));
}

HWY_INLINE Mask is_odd(Floats number) { return 0.5F * number - Floor(0.5F * number) > 0.4F; }

struct End {
  ProfilePoint place;
  float angle, speed;

  static End of(const Batch::Ends& ends, std::size_t i) {
    return {{ends.along[i], ends.radius[i]}, ends.angle[i], ends.speed[i]};
  }
  void put(Batch::Ends& ends, std::size_t i) const {
    ends.along[i] = place.along;
    ends.radius[i] = place.radius;
    ends.angle[i] = angle;
    ends.speed[i] = speed;
  }
};

HWY_INLINE void store_ends(const ProfilePoints& place, Floats angle, Floats speed,
                           Batch::Ends& ends, std::size_t i) {
  store(place.along, &ends.along[i]);
  store(place.radius, &ends.radius[i]);
  store(angle, &ends.angle[i]);
  store(speed, &ends.speed[i]);
}

// Here `first` is a batch's first ring, `i` counts from it, and `ring` is their sum.
class Painter {
 public:
  Painter(Batch& batch, const Rings& rings, const Solid& solid, float spacing,
          const DrawStyle& style)
      : batch_(batch),
        rings_(rings),
        can_blank_(style.can_blank),
        tours_(style.tours()),
        turn_speed_(0.8F * style.evenness),
        per_spacing_(1 / spacing),
        slack_(tours_ ? 1.4F * spacing : spacing),
        // In perspective this leaves a line as bright near the eye as far from it.
        scale_(solid.scale),
        // A thin bone is brightened to match a wire, so that it fades smoothly into one.
        extra_width_(std::max(wire_width - 2 * solid.widest, 0.0F) * solid.eye_away),
        // With no Z to dim it, a sliver that took a line's least time would be a bright spark.
        short_sweep_(can_blank_ ? usual_short_sweep : 0.05F) {}

  // Finds where each of these lines stops, and where the one after it starts.
  HWY_NOINLINE void plan(std::size_t first, std::size_t count) const {
    for (std::size_t i = 0; i <= count; i += lane_count) direct(first + i, i);
    for (std::size_t i = 0; i < count; i += lane_count) turn(first + i, i);
  }

  HWY_INLINE void add_strokes(std::size_t first, std::size_t count, Strokes& strokes) const {
    std::uint64_t unusual = 0;
    for (std::size_t i = 0; i < count; i += lane_count) {
      shape(first + i, i);
      Mask mask = Abs(load(&batch_.link[i])) > 0;
      if (tours_) mask = mask | is_whole(first + i);
      unusual |= std::uint64_t{bits_of(mask)} << i;
    }
    for (std::size_t i = 0; i < count; unusual &= unusual - 1) {
      const std::size_t end = std::min<std::size_t>(std::countr_zero(unusual), count);
      std::size_t next = i;
      for (Stroke& each : strokes.append(end - i)) copy_stroke(next++, each);
      if (end < count) add_unusual(first + end, end, strokes);
      i = end + 1;
    }
  }

 private:
  HWY_INLINE ProfilePoints middle(std::size_t ring) const {
    return {load(rings_.along + ring), load(rings_.radius + ring)};
  }
  HWY_INLINE Floats arc(std::size_t ring) const {
    return load(rings_.to + ring) - load(rings_.from + ring);
  }
  HWY_INLINE Mask is_whole(std::size_t ring) const { return arc(ring) > whole_turn; }

  // Facing::breadth_between, where a line is less than its ring's near side.
  HWY_INLINE Floats breadth(std::size_t ring) const {
    const Mask is_cut = arc(ring) < 2 * load(rings_.half_arc + ring) - 1e-5F;
    if (!any(is_cut)) return load(rings_.breadth + ring);
    const Floats centre = load(rings_.centre + ring);
    const Floats across =
        phasor(load(rings_.to + ring) - centre).sin - phasor(load(rings_.from + ring) - centre).sin;
    return select(is_cut, load(rings_.swing + ring) * across + load(rings_.lean + ring) * arc(ring),
                  load(rings_.breadth + ring));
  }

  HWY_INLINE void direct(std::size_t ring, std::size_t i) const {
    const Floats row = load(rings_.row + ring);
    const Floats radius = load(rings_.radius + ring);
    const Floats from = load(rings_.from + ring);
    const Floats to = load(rings_.to + ring);
    const Mask runs_back = is_odd(tours_ ? 0.5F * row : row);  // a loop takes every second row
    Floats from_angle = select(runs_back, to, from);
    Floats to_angle = select(runs_back, from, to);
    Floats dwell = per_spacing_ * radius * (to - from) - 1;
    if (const Mask whole = is_whole(ring); any(whole)) {
      const Floats seam = tours_ ? select(is_odd(row), all(pi), all(-pi)) : all(-pi);
      const Floats swing = load(rings_.swing + ring);
      from_angle = select(whole, seam, from_angle);
      to_angle = select(whole, -seam, to_angle);
      dwell = select(whole, 2 * swing / (swing + load(rings_.lean + ring)), dwell);
    }
    const Floats area = breadth(ring) * load(rings_.width + ring) * radius;
    store(from_angle, &batch_.from_angle[i]);
    store(to_angle, &batch_.to_angle[i]);
    store(saturate(dwell), &batch_.dwell[i]);
    store(area, &batch_.area[i]);
  }

  HWY_INLINE void turn(std::size_t ring, std::size_t i) const {
    const Mask whole = is_whole(ring);
    const Mask next_whole = is_whole(ring + 1);
    const Floats stop_angle = load(&batch_.to_angle[i]);
    const Floats start_angle = load(&batch_.from_angle[i + 1]);
    // Whole turns are taken out, so that the lines lie alongside.
    const Floats centres_apart = 0.5F * (start_angle + load(&batch_.to_angle[i + 1]) -
                                         load(&batch_.from_angle[i]) - stop_angle);
    const Floats apart = select(whole | next_whole, start_angle - stop_angle, centres_apart);
    const Floats gap = start_angle - stop_angle - two_pi * Floor(1 / two_pi * apart + 0.5F);

    // If one line is far the smaller, it makes the whole turn, so that the other's end stays put as
    // it comes and goes.
    const Floats area = Max(load(&batch_.area[i]), all(1e-12F));
    const Floats next_area = Max(load(&batch_.area[i + 1]), all(1e-12F));
    const Floats share = Min(2 * Min(area, next_area) / Max(area, next_area), all(1));
    const Mask is_larger = area > next_area;
    const ProfilePoints half_way{load(rings_.edge_along + ring + 1),
                                 load(rings_.edge_radius + ring + 1)};
    const ProfilePoints corner =
        mix(select(is_larger, middle(ring), middle(ring + 1)), half_way, share);
    const Floats ahead = gap * select(is_larger, 0.5F * share, 1 - 0.5F * share);

    const Floats met = slack_ / Max(Abs(gap) * corner.radius, all(slack_));
    const Mask spirals = whole & next_whole & (load(&batch_.from_angle[i]) == start_angle);
    const Floats speed =
        select(met < 1, all(0), select(spirals, all(1), turning_speed(ring, stop_angle + ahead)));
    store_ends(mix(middle(ring), corner, met), stop_angle + met * ahead, speed, batch_.stops, i);
    store_ends(mix(middle(ring + 1), corner, met), start_angle + met * (ahead - gap), speed,
               batch_.starts, i + 1);
    store((1 - met) * gap, &batch_.link[i]);
  }

  // At the silhouette the beam reverses on the screen without slowing on the skin. When Z evens out
  // the light, a pause there is wasted, and the time is better spent on the middle.
  HWY_INLINE Floats turning_speed(std::size_t ring, Floats angle) const {
    if (turn_speed_ == 0) return all(0);
    const Floats swing = load(rings_.swing + ring);
    const Floats facing =
        phasor(angle - load(rings_.centre + ring), swing).cos + load(rings_.lean + ring);
    return select(load(rings_.half_arc + ring) < pi,
                  turn_speed_ * saturate(1 - 2 * facing / (swing + 1e-6F)), all(0));
  }

  HWY_INLINE void shape(std::size_t ring, std::size_t i) const {
    const Batch::Ends& from = batch_.starts;
    const Batch::Ends& to = batch_.stops;
    const ProfilePoints via = middle(ring);
    const Floats dwell = load(&batch_.dwell[i]);
    store_through(load(&from.along[i]), via.along, load(&to.along[i]), dwell, &batch_.along[i]);
    store_through(load(&from.radius[i]), via.radius, load(&to.radius[i]), dwell, &batch_.radius[i]);
    store_eased(load(&from.angle[i]), load(&to.angle[i]), load(&from.speed[i]), load(&to.speed[i]),
                &batch_.angle[i]);
    store(Max(scale_ * load(&batch_.area[i]) + extra_width_ * load(rings_.width + ring), all(0)),
          &batch_.area[i]);

    // `min_samples_to_sweep`, and with no Z `edge_on_fade`.
    const Floats sweep = Abs(load(&to.angle[i]) - load(&from.angle[i]));
    const Floats radius = scale_ * Abs(via.radius);
    Floats least =
        (sweep * (Sqrt(radius) + 0.5F) + 1.6F) * Min(1 / short_sweep_ * sweep * radius, all(1));
    if (!can_blank_) {
      const Floats facing = load(rings_.swing + ring) + load(rings_.lean + ring);
      least = least * Min(Facing::unfading * facing, all(1));
    }
    store(least, &batch_.min_samples[i]);
  }

  // Field by field, since a whole one would be built on the stack and read back too soon.
  HWY_INLINE void copy_stroke(std::size_t i, Stroke& stroke) const {
    stroke.along = batch_.along[i];
    stroke.radius = batch_.radius[i];
    stroke.angle = batch_.angle[i];
    stroke.area = batch_.area[i];
    stroke.min_samples = batch_.min_samples[i];
    stroke.look = {};
  }

  // A line that is halved, or followed by a link.
  HWY_INLINE void add_unusual(std::size_t ring, std::size_t i, Strokes& strokes) const {
    Stroke& line = strokes.append();
    copy_stroke(i, line);
    if (tours_ && rings_.to[ring] - rings_.from[ring] > whole_turn) {
      // A tour steps off only between strokes, and must not have to cross the ring to do so.
      const Stroke second = line.half(0.5F);
      line = line.half(-0.5F);
      strokes.push_back(second);
    }
    const float angle = batch_.link[i];
    if (angle == 0) return;

    // The link follows whichever line reaches farther, since only that skin is known to be visible.
    const bool ran_up = batch_.to_angle[i] > (rings_.from[ring] + rings_.to[ring]) / 2;
    const bool doubles_back = ran_up == (angle < 0);
    const End from = End::of(batch_.stops, i);
    const ProfilePoint to = End::of(batch_.starts, i + 1).place;
    const ProfilePoint via = doubles_back ? from.place : to;
    const float fade =
        can_blank_ ? 1 : rings_.facing(doubles_back ? ring : ring + 1).edge_on_fade();
    Stroke& link = strokes.append();
    link.along = Cubic::through(from.place.along, via.along, to.along, 1);
    link.radius = Cubic::through(from.place.radius, via.radius, to.radius, 1);
    link.angle = Cubic::eased(from.angle, from.angle + angle);
    link.area = 0;
    link.min_samples =
        fade * min_samples_to_sweep(angle, std::abs(via.radius) * scale_, short_sweep_);
    link.look = {};
  }

  Batch& batch_;
  const Rings& rings_;
  bool can_blank_;
  bool tours_;
  float turn_speed_;
  float per_spacing_;
  float slack_;  // how far apart two ends may be and still meet
  float scale_;
  float extra_width_;
  float short_sweep_;
};

}  // namespace

void paint_lanes(Batch& batch, const SkinPatch& patch, const Solid& solid, float spacing,
                 const DrawStyle& style, Strokes& strokes) {
  const Rings& rings = patch.rings;
  const Painter painter(batch, rings, solid, spacing, style);
  const auto open_end = [&](std::size_t ring, std::size_t edge, float dwell, float angle) HWY_ATTR {
    return End{mix(rings.edge(edge), rings.middle(ring), dwell), angle, 0};
  };
  if (style.tours()) {
    painter.plan(patch.end - 1, 1);
    End::of(batch.starts, 1).put(batch.starts, 0);
  }
  PacedYield yield(style.yield);
  for (std::size_t first = patch.first; first < patch.end; first += Batch::most) {
    const std::size_t count = std::min(patch.end - first, Batch::most);
    painter.plan(first, count);
    if (!style.tours() && first == patch.first)
      open_end(first, first, batch.dwell[0], batch.from_angle[0]).put(batch.starts, 0);
    if (const std::size_t last = count - 1; !style.tours() && first + count == patch.end) {
      open_end(first + last, patch.end, batch.dwell[last], batch.to_angle[last])
          .put(batch.stops, last);
      batch.link[last] = 0;
    }
    painter.add_strokes(first, count, strokes);
    End::of(batch.starts, count).put(batch.starts, 0);
    yield.after(8 * count);
  }
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(paint_lanes);

void PatchPainter::paint(const SkinPatch& patch, const Solid& solid, float spacing,
                         const DrawStyle& style, Strokes& strokes) noexcept {
  HWY_DYNAMIC_DISPATCH(paint_lanes)(batch_, patch, solid, spacing, style, strokes);
}

}  // namespace animac
#endif
