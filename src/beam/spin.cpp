#include "beam/spin.hpp"

#include "beam/facing.hpp"
#include "beam/spacing.hpp"

namespace animac {

Spinner::Spinner(const Scene& scene, std::size_t most_strokes)
    : scene_(scene), arcs_(most_strokes), spells_(most_strokes) {}

void Spinner::wind(std::size_t bone, const Style& style, float spacing,
                   Strokes& strokes) const noexcept {
  const Solid& solid = scene_.solids()[bone];
  const float per_length = two_pi / spacing;
  // Measured from the first rim, so that the side's lines stay put as the cap grows.
  float angle = solid.twist + (style.between_lines ? pi : 0) - per_length * solid.facets[0].length;

  strokes.start_chain();
  for (const Facet& facet : solid.facets) {
    const float first_angle = std::remainder(angle, two_pi);
    angle = first_angle + per_length * facet.length;
    const Facing facing =
        style.hide == Hide::none ? Facing::see_through() : Facing::of(facet, solid, scene_.lens());
    const bool is_cap = &facet == &solid.facets.front() || &facet == &solid.facets.back();
    if (is_cap && facing.half_arc == 0 && !style.clockwork()) continue;

    const float pieces =
        std::min(std::ceil(facet.length / spacing), static_cast<float>(strokes.room()));
    for (int i = 0; i < static_cast<int>(pieces); ++i) {
      const float step = facet.length / pieces;
      const float distance = static_cast<float>(i) * step;
      const Station from = facet.at(distance);
      const Station to = facet.at(distance + step);
      const float from_angle = first_angle + per_length * distance;
      const float radius = std::abs(from.radius + to.radius) / 2 * solid.scale;
      const float width = std::max(facing.breadth() * radius, wire_width - 2 * solid.widest);
      const float least_samples = least_samples_to_sweep(two_pi, radius) * step / spacing;
      strokes.push_back({.kind = Stroke::Kind::skin,
                         .bone = static_cast<std::uint32_t>(bone),
                         .path = {Cubic::line(from.along, to.along),
                                  Cubic::line(from.radius, to.radius),
                                  Cubic::line(from_angle, from_angle + per_length * step)},
                         // By the clock, time goes by length alone, whatever the pose.
                         .area = step * (style.clockwork() ? wire_width : width * solid.scale),
                         .least_samples = style.clockwork() ? 0 : least_samples,
                         .level = solid.brightness});
    }
  }
}

void Spinner::turn_by_clock(std::span<Stroke> strokes, const Style& style,
                            float frame_samples) const noexcept {
  const double turns_per_sample = double{style.turns} / frame_samples;
  for (Stroke& stroke : strokes) {
    if (stroke.kind != Stroke::Kind::skin) continue;
    const double turns = turns_per_sample * stroke.start + (style.between_lines ? 0.5 : 0);
    const float from =
        scene_.solids()[stroke.bone].twist + two_pi * static_cast<float>(turns - std::floor(turns));
    const float sweep = two_pi * static_cast<float>(turns_per_sample * stroke.duration);
    stroke.path[2] = Cubic::line(from, from + sweep);
  }
}

// Adds an arc for each time that the stroke crosses the near side.
void Spinner::add_near_side(const Stroke& stroke, Hide hide) noexcept {
  const auto add = [&](float first, float last) {
    const float from = 2 * first - 1;
    const float to = 2 * last - 1;
    arcs_.push_back(
        {stroke.station(from), stroke.station(to), stroke.path[2].at(from), stroke.path[2].at(to)});
    spells_.push_back({stroke.start + first * stroke.duration,
                       stroke.start + last * stroke.duration, stroke.level});
  };

  const Solid& solid = scene_.solids()[stroke.bone];
  const Station rise = stroke.station(1) - stroke.station(-1);
  const float length = std::hypot(rise.along, rise.radius);
  if (hide == Hide::none || solid.widest < thinnest_skin || length == 0) return add(0, 1);
  const Facet facet{stroke.station(-1), rise * ((stroke.backward ? -1 : 1) / length), length};
  const float half_arc = Facing::of(facet, solid, scene_.lens()).half_arc;
  // The near side is symmetrical, so a backward turn can be worked out in the mirror.
  const float from = stroke.path[2].at(-1) * std::copysign(1.0F, stroke.path[2].c1);
  const float sweep = 2 * std::abs(stroke.path[2].c1);
  if (half_arc == pi) return add(0, 1);
  if (half_arc == 0 || sweep == 0) return;

  const float front = two_pi * std::ceil((from - half_arc) / two_pi) - from;
  for (int turn = 0; arcs_.room() > 0; ++turn) {
    const float centre = front + two_pi * static_cast<float>(turn);
    if (centre - half_arc >= sweep) break;
    add(saturate((centre - half_arc) / sweep), saturate((centre + half_arc) / sweep));
  }
}

void Spinner::light(std::span<const Stroke> chain, Sight& sight, Hide hide,
                    Blanker& blanker) noexcept {
  arcs_.clear();
  spells_.clear();
  for (const Stroke& stroke : chain) add_near_side(stroke, hide);

  const auto show = [&](const Spell& spell, float first, float last) {
    blanker.flash(mix(spell.from, spell.to, first), mix(spell.from, spell.to, last), spell.level);
  };
  if (sight.look_at(chain.front().bone, hide)) {
    for (const Glimpse& seen : sight.glimpses(arcs_)) show(spells_[seen.arc], seen.from, seen.to);
  } else {
    for (const Spell& spell : spells_) show(spell, 0, 1);
  }
}

}  // namespace animac
