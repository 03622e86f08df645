#include "core/beam/spin.hpp"

#include <utility>

#include "core/beam/facing.hpp"
#include "core/beam/hot.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

// Each stroke goes at one speed, so it may take several turns only while they are nearly alike.
float pieces_in(const Facet& facet, const Solid& solid, float spacing) noexcept {
  constexpr float most_turns = 16;
  constexpr float most_taper = 0.12F;  // as a share of the radius
  const float turns = facet.length / spacing;
  const float change = facet.heading.radius * facet.length;
  const float narrowest = std::max(facet.from.radius + std::min(change, 0.0F), 1e-9F);
  const float wanted = std::max(std::abs(change) / (most_taper * narrowest), turns / most_turns);
  return std::ceil(solid.shaped ? turns : std::min(wanted, turns));
}

}  // namespace

Spinner::Spinner(const ViewScene& scene, std::size_t max_strokes)
    : scene_(scene), arcs_(max_strokes), arc_intervals_(max_strokes) {}

ANIMAC_HOT void Spinner::add_helix(const Solid& solid, const DrawStyle& style, float spacing,
                                   Drawing& drawing) const noexcept {
  Strokes& strokes = drawing.strokes;
  const float per_length = two_pi / spacing;
  // Measured from the first rim, so that the side's lines stay put as the cap grows.
  float angle =
      solid.twist() + (style.between_lines ? pi : 0) - per_length * solid.facets[0].length;

  const bool is_all_lit = style.hide == Hide::none || solid.widest < thinnest_skin;
  const std::size_t first = strokes.size();
  PacedYield yield(style.yield);
  for (const Facet& facet : solid.facets) {
    const float first_angle = angle - two_pi * std::floor(angle * (1 / two_pi) + 0.5F);
    angle = first_angle + per_length * facet.length;
    const Facing facing = style.hide == Hide::none
                              ? Facing::see_through()
                              : Facing::at(facet.at(facet.length / 2), facet, solid, scene_.lens());
    const bool is_cap = &facet == &solid.facets.front() || &facet == &solid.facets.back();
    if (is_cap && facing.half_arc == 0 && !style.has_fixed_spin()) continue;

    const float pieces =
        std::min(pieces_in(facet, solid, spacing), static_cast<float>(strokes.room()));
    const float step = facet.length / std::max(pieces, 1.0F);
    for (int i = 0; i < static_cast<int>(pieces); ++i) {
      const float distance = static_cast<float>(i) * step;
      const ProfilePoint from = facet.at(distance);
      const ProfilePoint to = facet.at(distance + step);
      const float from_angle = first_angle + per_length * distance;
      const float radius = std::abs(from.radius + to.radius) / 2 * solid.scale;
      const float width = std::max(facing.breadth * radius, wire_width - 2 * solid.widest);
      const float min_samples = min_samples_to_sweep(two_pi, radius) * (step / spacing);
      NearSide& near_side =
          drawing.near_sides[strokes.size()] = {0, is_all_lit ? pi : facing.half_arc};
      if (solid.shaped && !is_all_lit) {
        const Facing own = Facing::at(mix(from, to, 0.5F), facet, solid, scene_.lens());
        near_side = {own.centre, own.half_arc};
        yield.after(60);
      }
      // With a fixed spin, time depends only on length, whatever the pose.
      strokes.push_back({Cubic::line(from.along, to.along), Cubic::line(from.radius, to.radius),
                         Cubic::line(from_angle, from_angle + per_length * step),
                         step * (style.has_fixed_spin() ? wire_width : width),
                         style.has_fixed_spin() ? 0 : min_samples});
      yield.after(6);
    }
    yield.after(15);
  }
  drawing.end_chain(solid, first, StrokeKind::skin);
}

void Spinner::apply_fixed_spin(Drawing& drawing, const DrawStyle& style,
                               float frame_samples) noexcept {
  const double turns_per_sample = double{style.turns} / frame_samples;
  PacedYield yield(style.yield);
  for (const Chain& chain : drawing.chains) {
    if (chain.stroke_kind != StrokeKind::skin) continue;
    const float twist = chain.solid->twist() + (style.between_lines ? pi : 0);
    for (std::uint32_t i = chain.first; i < chain.end; ++i) {
      const StrokeTiming& slot = drawing.slots[i];
      const double turns = turns_per_sample * (slot.start + slot.duration / 2);
      const float middle = twist + two_pi * static_cast<float>(turns - std::floor(turns));
      const float half = pi * static_cast<float>(turns_per_sample * slot.duration);
      drawing.strokes[i].angle = {middle, chain.backward ? -half : half};
      yield.after(5);
    }
    yield.after(30);
  }
}

// Adds an arc for each time that the stroke crosses the near side.
void Spinner::add_near_side(const Stroke& stroke, const NearSide& near_side,
                            const LitInterval& all) noexcept {
  const auto add = [&](float first, float last) {
    const float from = 2 * first - 1;
    const float to = 2 * last - 1;
    arcs_.push_back({stroke.profile_point(from), stroke.profile_point(to), stroke.angle.at(from),
                     stroke.angle.at(to)});
    arc_intervals_.push_back(all.part(first, last));
  };

  const auto [facing, half_arc] = near_side;
  // The near side is symmetrical, so a backward turn can be computed mirrored.
  const float from = (stroke.angle.at(-1) - facing) * std::copysign(1.0F, stroke.angle.c1);
  const float sweep = 2 * std::abs(stroke.angle.c1);
  if (half_arc == pi && sweep <= two_pi) return add(0, 1);
  if (half_arc == 0 || sweep == 0) return;

  const float front = two_pi * std::ceil((from - half_arc) / two_pi) - from;
  for (int turn = 0; arcs_.room() > 0; ++turn) {
    const float centre = front + two_pi * static_cast<float>(turn);
    if (centre - half_arc >= sweep) break;
    add(saturate((centre - half_arc) / sweep), saturate((centre + half_arc) / sweep));
  }
}

ANIMAC_HOT void Spinner::light(Chain& chain, Visibility& visibility, const DrawStyle& style,
                               Drawing& drawing) noexcept {
  chain.is_gated = !visibility.select_solid(*chain.solid, style.hide);
  if (chain.is_gated) return;

  arcs_.clear();
  arc_intervals_.clear();
  PacedYield yield(style.yield);
  for (std::uint32_t i = chain.first; i < chain.end; ++i) {
    StrokeTiming& slot = drawing.slots[i];
    const LitInterval forward{slot.start, slot.start + slot.duration, std::exchange(slot.level, 0)};
    const std::size_t before = arcs_.size();
    add_near_side(drawing.strokes[i], drawing.near_sides[i],
                  chain.backward ? forward.part(1, 0) : forward);
    yield.after(10 + 15 * (arcs_.size() - before));
  }
  for (const VisibleSpan& seen : visibility.visible_spans(arcs_))
    drawing.lit_intervals.push_back(arc_intervals_[seen.arc].part(seen.from, seen.to));
}

}  // namespace animac
