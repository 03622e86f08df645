#include "core/beam/scalar_reference.hpp"

#include "core/beam/edges.hpp"
#include "core/beam/spacing.hpp"

namespace animac::test {
namespace {

// A ring's line, in the direction that the beam draws it.
struct ScalarLine {
  ScalarLine(const Rings& rings, std::size_t i, float spacing, bool tours)
      : middle(rings.middle(i)),
        facing(rings.facing(i)),
        width(rings.width[i]),
        centre((rings.from[i] + rings.to[i]) / 2),
        is_whole(rings.to[i] - rings.from[i] > whole_turn),
        from(rings.from[i]),
        to(rings.to[i]),
        area((facing.swing * (std::sin(to) - std::sin(from)) + facing.lean * (to - from)) * width *
             middle.radius),
        dwell(saturate(is_whole ? 2 * facing.swing / (facing.swing + facing.lean)
                                : (to - from) * middle.radius / spacing - 1)) {
    const auto row = static_cast<int>(rings.row[i]);
    if (is_whole) from = -(to = pi);
    if ((row & (is_whole ? (tours ? 1 : 0) : (tours ? 2 : 1))) != 0) std::swap(from, to);
  }

  ProfilePoint middle;
  Facing facing;
  float width, centre;
  bool is_whole;
  float from, to, area, dwell;
};

struct ScalarEnd {
  ProfilePoint place;
  float angle, speed;
};

struct ScalarTurn {
  ScalarEnd stop, resume;
  float link;
};

ScalarTurn turn_between(const ScalarLine& a, const ScalarLine& b, ProfilePoint half_way,
                        float slack, float evenness) {
  float gap = b.from - a.to;
  gap -=
      two_pi * std::floor((a.is_whole || b.is_whole ? gap : b.centre - a.centre) / two_pi + 0.5F);
  const float a_share = saturate(2 * b.area / a.area);
  const float b_share = saturate(2 * a.area / b.area);
  const ProfilePoint corner =
      a_share < 1 ? mix(a.middle, half_way, a_share) : mix(b.middle, half_way, b_share);
  const float ahead = gap * (1 + a_share - b_share) / 2;
  const float met = std::min(slack / (std::abs(gap * corner.radius) + 1e-20F), 1.0F);
  const float facing = a.facing.swing * std::cos(a.to + ahead) + a.facing.lean;
  float speed = 0.8F * evenness * saturate(1 - 2 * facing / (a.facing.swing + 1e-6F));
  if (a.facing.half_arc >= pi) speed = 0;
  if (a.is_whole && b.is_whole && a.from == b.from) speed = 1;
  if (met < 1) speed = 0;
  return {{mix(a.middle, corner, met), a.to + met * ahead, speed},
          {mix(b.middle, corner, met), b.from + met * (ahead - gap), speed},
          (1 - met) * gap};
}

}  // namespace

std::vector<Stroke> paint_scalar(const SkinPatch& patch, const Solid& solid, float spacing,
                                 const DrawStyle& style) {
  const Rings& rings = patch.rings;
  const auto line = [&](std::size_t i) { return ScalarLine(rings, i, spacing, style.tours()); };
  const auto turn = [&](std::size_t i) {
    if (!style.tours() && i + 1 == patch.end)
      return ScalarTurn{{mix(rings.edge(i + 1), line(i).middle, line(i).dwell), line(i).to, 0}};
    return turn_between(line(i), line(i + 1), rings.edge(i + 1),
                        style.tours() ? 1.4F * spacing : spacing, style.evenness);
  };
  const auto stroke = [&](const ScalarEnd& from, ProfilePoint via, const ScalarEnd& to, float dwell,
                          float area, const Facing& facing) {
    const float sweep = to.angle - from.angle;
    const float radius = std::abs(via.radius) * solid.scale;
    return Stroke{Cubic::through(from.place.along, via.along, to.place.along, dwell),
                  Cubic::through(from.place.radius, via.radius, to.place.radius, dwell),
                  Cubic::eased(from.angle, to.angle, from.speed, to.speed), area,
                  style.can_blank
                      ? min_samples_to_sweep(sweep, radius)
                      : min_samples_to_sweep(sweep, radius, 0.05F) * facing.edge_on_fade()};
  };

  std::vector<Stroke> strokes;
  const ScalarLine first = line(patch.first);
  ScalarEnd from =
      style.tours()
          ? turn(patch.end - 1).resume
          : ScalarEnd{mix(rings.edge(patch.first), first.middle, first.dwell), first.from, 0};
  for (std::size_t i = patch.first; i < patch.end; ++i) {
    const ScalarLine now = line(i);
    const auto [stop, resume, link] = turn(i);
    const float extra = std::max(wire_width - 2 * solid.widest, 0.0F) * solid.eye_away * now.width;
    const Stroke whole =
        stroke(from, now.middle, stop, now.dwell, now.area * solid.scale + extra, now.facing);
    if (now.is_whole && style.tours()) strokes.push_back(whole.half(-0.5F));
    strokes.push_back(now.is_whole && style.tours() ? whole.half(0.5F) : whole);
    from = resume;
    if (link == 0) continue;
    const bool doubles_back = (now.to > now.centre) == (link < 0);
    strokes.push_back(stroke(stop, doubles_back ? stop.place : resume.place,
                             {resume.place, stop.angle + link, 0}, 1, 0,
                             doubles_back ? now.facing : line(i + 1).facing));
  }
  return strokes;
}

void trace_scalar(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                  Samples& samples) noexcept {
  std::size_t i = 0;
  const auto put = [&](const glm::vec3& point, float level) {
    const glm::vec2 spot = lens.project(point);
    samples.x[i] = spot.x;
    samples.y[i] = spot.y;
    samples.z[i] = level;
    samples.depth[i] = point.z;
  };
  const auto trace_jump = [&](const Jump& jump, std::size_t end) {
    for (; i < end; ++i) {
      const float moved = (timing.time_of(i) - jump.start - jump.wait) / std::max(jump.move, 1e-3F);
      put(jump.from + smoothstep(moved) * (jump.to - jump.from), drawing.jump_level);
    }
  };

  for (const Chain& chain : drawing.chains) {
    trace_jump(chain.jump, timing.sample_from(chain.jump.end()));
    const float chain_end = drawing.jump_after(chain, timing.length).start;
    for (std::uint32_t n = 0; n < chain.size(); ++n) {
      const StrokeTiming& slot = drawing.slots[chain.nth(n)];
      const float end = n + 1 < chain.size() ? drawing.slots[chain.nth(n + 1)].start : chain_end;
      for (; i < timing.sample_from(end); ++i) {
        const float w =
            std::clamp(2 * (timing.time_of(i) - slot.start) / slot.duration - 1, -1.0F, 1.0F);
        const Stroke& stroke = drawing.strokes[chain.nth(n)];
        const float at = chain.backward ? -w : w;
        put(stroke.point(at, *chain.solid),
            chain.is_gated ? drawing.gates[chain.nth(n)].level_at(stroke.angle.at(at))
                           : slot.level);
      }
    }
  }
  trace_jump(drawing.closing_jump(timing.length), timing.samples);

  spread_hops(drawing, lens, timing, samples);
  soften_edges(drawing, timing, samples.z);
  for (i = 0; i < timing.samples; ++i) {
    const float out = std::max(std::abs(samples.x[i]), std::abs(samples.y[i]));
    samples.x[i] = std::clamp(samples.x[i], -1.0F, 1.0F);
    samples.y[i] = std::clamp(samples.y[i], -1.0F, 1.0F);
    samples.z[i] = saturate(samples.z[i]) * saturate((dark_edge - out) / (dark_edge - screen_edge));
  }
}

void probe_scalar(Probes& probes, std::size_t count, const Solid& solid,
                  std::span<const Occluder> occluders, const Lens& lens) noexcept {
  probes.seen = {};
  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec3 point = solid.point({probes.along[i], probes.radius[i]}, probes.angle[i]);
    const glm::vec2 spot = lens.project(point);
    const bool seen =
        lens.sees(point.z) && std::max(std::abs(spot.x), std::abs(spot.y)) <= screen_edge &&
        std::ranges::none_of(occluders,
                             [&](const Occluder& o) { return meets(*o.solid, point, lens); });
    if (seen) probes.seen[i / 64] |= 1ULL << i % 64;
  }
}

}  // namespace animac::test
