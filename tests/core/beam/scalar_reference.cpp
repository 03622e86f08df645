#include "core/beam/scalar_reference.hpp"

#include "core/beam/edges.hpp"

namespace animac::test {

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
        put(drawing.strokes[chain.nth(n)].point(chain.backward ? -w : w, *chain.solid), slot.level);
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
