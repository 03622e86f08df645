#include "core/beam/spin.hpp"

#include <utility>

#include "core/base/hot.hpp"
#include "core/beam/edges.hpp"
#include "core/beam/facing.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

// What the strokes on one facet have in common.
struct Coil {
  float half_arc, breadth;
  float pieces;
};

// Each stroke goes at one speed, so it may take several turns only while they are nearly alike.
float pieces_in(const Facet& facet, const Solid& solid, float per_spacing) noexcept {
  constexpr float most_turns = 16;
  constexpr float most_taper = 0.12F;  // as a share of the radius
  const float turns = facet.length * per_spacing;
  const float change = facet.heading.radius * facet.length;
  const float narrowest = positive_part(facet.from.radius - positive_part(-change)) + 1e-9F;
  const float wanted = std::max(std::abs(change) / (most_taper * narrowest), turns / most_turns);
  return std::ceil(solid.shaped ? turns : std::min(wanted, turns));
}

Coil coil_on(const Facet& facet, const Solid& solid, const Lens& lens, const DrawStyle& style,
             float per_spacing) noexcept {
  const Facing facing = style.hide == Hide::none
                            ? Facing::see_through()
                            : Facing::at(facet.at(facet.length / 2), facet, solid, lens);
  const bool is_cap = &facet == &solid.facets.front() || &facet == &solid.facets.back();
  if (is_cap && facing.half_arc == 0 && !style.has_fixed_spin()) return {};
  return {solid.widest < thinnest_skin ? pi : facing.half_arc, facing.breadth,
          pieces_in(facet, solid, per_spacing)};
}

// Adds the strokes on a facet, which begin at `angle`.
void add_coil(const Coil& coil, const Facet& facet, float angle, const Solid& solid,
              const DrawStyle& style, float per_spacing, Drawing& drawing) noexcept {
  Gate* gate = drawing.gates.data() + drawing.strokes.size();
  const std::span<Stroke> strokes = drawing.strokes.append(
      static_cast<std::size_t>(static_cast<int>(std::min(coil.pieces, 1e9F))));
  const float step = facet.length / coil.pieces;
  const float turns = step * per_spacing;
  const ProfilePoint half = facet.heading * (step / 2);
  // With a fixed spin, time depends only on length, whatever the pose.
  const bool is_fixed = style.has_fixed_spin();
  const float area_per_radius = is_fixed ? 0 : step * coil.breadth;
  const float least_area = step * (is_fixed ? wire_width : wire_width - 2 * solid.widest);
  const float timed_turns = is_fixed ? 0 : turns;
  float halves = 1;  // of a stroke, up to the middle of this one
  for (Stroke& stroke : strokes) {
    const ProfilePoint middle = facet.from + half * halves;
    const float radius = std::abs(middle.radius) * solid.scale;
    stroke.along = {middle.along, half.along};
    stroke.radius = {middle.radius, half.radius};
    stroke.angle = {angle + pi * turns * halves, pi * turns};
    stroke.area = std::max(area_per_radius * radius, least_area);
    stroke.min_samples = timed_turns * min_samples_to_sweep(two_pi, radius);
    stroke.look = {};
    gate->centre = 0;
    (gate++)->half_arc = coil.half_arc;
    halves += 2;
  }
}

// On a shaped bone each turn faces its own way. This sets the gates of the strokes from `first`.
void face_each(std::size_t first, const Facet& facet, const Solid& solid, const Lens& lens,
               Drawing& drawing, PacedYield& yield) noexcept {
  for (std::size_t i = first; i < drawing.strokes.size(); ++i) {
    const Facing facing =
        Facing::of_shaped(drawing.strokes[i].profile_point(0), facet.heading, solid, lens);
    drawing.gates[i] = {facing.centre, facing.half_arc};
    yield.after(60);
  }
}

}  // namespace

Spinner::Spinner(const ViewScene& scene, std::size_t max_strokes)
    : scene_(scene), arcs_(max_strokes), arc_intervals_(max_strokes) {}

ANIMAC_HOT void Spinner::add_helix(const Solid& solid, const DrawStyle& style, float spacing,
                                   Drawing& drawing) const noexcept {
  const float per_spacing = 1 / spacing;
  const float per_length = two_pi * per_spacing;
  // Measured from the first rim, so that the side's lines stay put as the cap grows.
  float angle =
      solid.twist() + (style.between_lines ? pi : 0) - per_length * solid.facets[0].length;

  const std::size_t first = drawing.strokes.size();
  const bool faces_unevenly =
      solid.shaped && style.hide != Hide::none && solid.widest >= thinnest_skin;
  PacedYield yield(style.yield);
  // Two short loops overlap better than one long one.
  std::array<Coil, 16> coils{};
  for (std::span<const Facet> left = solid.facets; !left.empty();) {
    const std::size_t count = std::min(left.size(), coils.size());
    for (std::size_t i = 0; i < count; ++i)
      coils[i] = coil_on(left[i], solid, scene_.lens(), style, per_spacing);
    for (std::size_t i = 0; i < count; ++i) {
      angle -= two_pi * std::floor(angle * (1 / two_pi) + 0.5F);
      const std::size_t before = drawing.strokes.size();
      if (coils[i].pieces > 0)
        add_coil(coils[i], left[i], angle, solid, style, per_spacing, drawing);
      angle += per_length * left[i].length;
      if (faces_unevenly) face_each(before, left[i], solid, scene_.lens(), drawing, yield);
      yield.after(20 + 4 * (drawing.strokes.size() - before));
    }
    left = left.subspan(count);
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
void Spinner::add_near_side(const Stroke& stroke, const Gate& gate,
                            const LitInterval& all) noexcept {
  const auto add = [&](float first, float last) {
    const float from = 2 * first - 1;
    const float to = 2 * last - 1;
    arcs_.push_back({stroke.profile_point(from), stroke.profile_point(to), stroke.angle.at(from),
                     stroke.angle.at(to)});
    arc_intervals_.push_back(all.part(first, last));
  };

  const float half_arc = gate.half_arc;
  // The near side is symmetrical, so a backward turn can be computed mirrored.
  const float from = (stroke.angle.at(-1) - gate.centre) * std::copysign(1.0F, stroke.angle.c1);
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
  if (chain.is_gated) {
    for (std::uint32_t i = chain.first; i < chain.end; ++i) {
      const StrokeTiming& slot = drawing.slots[i];
      const float sweep = 2 * std::abs(drawing.strokes[i].angle.c1);
      drawing.gates[i].set(slot.level,
                           slot.duration / (quick_edge * sweep + 1e-4F * slot.duration));
    }
    return;
  }

  arcs_.clear();
  arc_intervals_.clear();
  PacedYield yield(style.yield);
  for (std::uint32_t i = chain.first; i < chain.end; ++i) {
    StrokeTiming& slot = drawing.slots[i];
    const LitInterval forward{slot.start, slot.start + slot.duration, std::exchange(slot.level, 0)};
    const std::size_t before = arcs_.size();
    add_near_side(drawing.strokes[i], drawing.gates[i],
                  chain.backward ? forward.part(1, 0) : forward);
    yield.after(10 + 15 * (arcs_.size() - before));
  }
  for (const VisibleSpan& seen : visibility.visible_spans(arcs_))
    drawing.lit_intervals.push_back(arc_intervals_[seen.arc].part(seen.from, seen.to));
}

}  // namespace animac
