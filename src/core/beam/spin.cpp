#include "core/beam/spin.hpp"

#include <utility>

#include "core/beam/facing.hpp"
#include "core/beam/spacing.hpp"

namespace animac {

Spinner::Spinner(const ViewScene& scene, std::size_t max_strokes)
    : scene_(scene), arcs_(max_strokes), arc_intervals_(max_strokes) {}

void Spinner::add_helix(const Solid& solid, const DrawStyle& style, float spacing,
                        Drawing& drawing) const noexcept {
  Strokes& strokes = drawing.strokes;
  const float per_length = two_pi / spacing;
  // Measured from the first rim, so that the side's lines stay put as the cap grows.
  float angle =
      solid.twist() + (style.between_lines ? pi : 0) - per_length * solid.facets[0].length;

  const std::size_t first = strokes.size();
  for (const Facet& facet : solid.facets) {
    const float first_angle = std::remainder(angle, two_pi);
    angle = first_angle + per_length * facet.length;
    const Facing facing = style.hide == Hide::none
                              ? Facing::see_through()
                              : Facing::at(facet.at(facet.length / 2), facet, solid, scene_.lens());
    const bool is_cap = &facet == &solid.facets.front() || &facet == &solid.facets.back();
    if (is_cap && facing.half_arc == 0 && !style.has_fixed_spin()) continue;

    const float pieces =
        std::min(std::ceil(facet.length / spacing), static_cast<float>(strokes.room()));
    for (int i = 0; i < static_cast<int>(pieces); ++i) {
      const float step = facet.length / pieces;
      const float distance = static_cast<float>(i) * step;
      const ProfilePoint from = facet.at(distance);
      const ProfilePoint to = facet.at(distance + step);
      const float from_angle = first_angle + per_length * distance;
      const float radius = std::abs(from.radius + to.radius) / 2 * solid.scale;
      const float width = std::max(facing.breadth * radius, wire_width - 2 * solid.widest);
      const float min_samples = min_samples_to_sweep(two_pi, radius) * step / spacing;
      // With a fixed spin, time depends only on length, whatever the pose.
      strokes.push_back({Cubic::line(from.along, to.along), Cubic::line(from.radius, to.radius),
                         Cubic::line(from_angle, from_angle + per_length * step),
                         step * (style.has_fixed_spin() ? wire_width : width),
                         style.has_fixed_spin() ? 0 : min_samples});
    }
  }
  drawing.end_chain(solid, first, StrokeKind::skin);
}

void Spinner::apply_fixed_spin(Drawing& drawing, const DrawStyle& style,
                               float frame_samples) noexcept {
  const double turns_per_sample = double{style.turns} / frame_samples;
  for (const Chain& chain : drawing.chains) {
    if (chain.stroke_kind != StrokeKind::skin) continue;
    const float twist = chain.solid->twist() + (style.between_lines ? pi : 0);
    for (std::uint32_t i = chain.first; i < chain.end; ++i) {
      const StrokeTiming& slot = drawing.slots[i];
      const double turns = turns_per_sample * (slot.start + slot.duration / 2);
      const float middle = twist + two_pi * static_cast<float>(turns - std::floor(turns));
      const float half = pi * static_cast<float>(turns_per_sample * slot.duration);
      drawing.strokes[i].angle = {middle, chain.backward ? -half : half};
    }
  }
}

// Adds an arc for each time that the stroke crosses the near side.
void Spinner::add_near_side(const Solid& solid, const Stroke& stroke, const LitInterval& all,
                            Hide hide) noexcept {
  const auto add = [&](float first, float last) {
    const float from = 2 * first - 1;
    const float to = 2 * last - 1;
    arcs_.push_back({stroke.profile_point(from), stroke.profile_point(to), stroke.angle.at(from),
                     stroke.angle.at(to)});
    arc_intervals_.push_back(all.part(first, last));
  };

  const ProfilePoint rise = stroke.profile_point(1) - stroke.profile_point(-1);
  const float length = std::hypot(rise.along, rise.radius);
  if (hide == Hide::none || solid.widest < thinnest_skin || length == 0) return add(0, 1);
  const Facet facet{stroke.profile_point(-1), rise * (1 / length), length};
  const Facing facing = Facing::at(stroke.profile_point(0), facet, solid, scene_.lens());
  const float half_arc = facing.half_arc;
  // The near side is symmetrical, so a backward turn can be computed mirrored.
  const float from = (stroke.angle.at(-1) - facing.centre) * std::copysign(1.0F, stroke.angle.c1);
  const float sweep = 2 * std::abs(stroke.angle.c1);
  if (half_arc == pi) return add(0, 1);
  if (half_arc == 0 || sweep == 0) return;

  const float front = two_pi * std::ceil((from - half_arc) / two_pi) - from;
  for (int turn = 0; arcs_.room() > 0; ++turn) {
    const float centre = front + two_pi * static_cast<float>(turn);
    if (centre - half_arc >= sweep) break;
    add(saturate((centre - half_arc) / sweep), saturate((centre + half_arc) / sweep));
  }
}

void Spinner::light(const Chain& chain, Visibility& visibility, Hide hide,
                    Drawing& drawing) noexcept {
  arcs_.clear();
  arc_intervals_.clear();
  for (std::uint32_t i = chain.first; i < chain.end; ++i) {
    StrokeTiming& slot = drawing.slots[i];
    const LitInterval forward{slot.start, slot.start + slot.duration, std::exchange(slot.level, 0)};
    add_near_side(*chain.solid, drawing.strokes[i], chain.backward ? forward.part(1, 0) : forward,
                  hide);
  }

  if (visibility.select_solid(*chain.solid, hide)) {
    for (const VisibleSpan& seen : visibility.visible_spans(arcs_)) {
      drawing.lit_intervals.push_back(arc_intervals_[seen.arc].part(seen.from, seen.to));
    }
  } else {
    for (const LitInterval& interval : arc_intervals_) drawing.lit_intervals.push_back(interval);
  }
}

}  // namespace animac
