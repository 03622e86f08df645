#include "core/beam/trace.hpp"

#include <utility>

#include "core/beam/alias_filter.hpp"
#include "core/beam/edges.hpp"
#include "core/beam/shade/shade_pass.hpp"
#include "core/beam/skin/surface.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/trace.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/simd-inl.hpp"

// Strokes are short, so each chain takes two passes. The first goes stroke by stroke and does as
// little as it can. The second keeps every lane busy. In both, the last vector spills into samples
// that are then overwritten, which is cheaper than masking it.
HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

using Index = std::ptrdiff_t;

HWY_INLINE Index lanes() { return static_cast<Index>(hn::Lanes(Tag())); }

HWY_INLINE Floats at(const Cubic& cubic, Floats w) {
  return hn::MulAdd(hn::Mul(w, w), polynomial(w, cubic.c2, cubic.c3),
                    polynomial(w, cubic.c0, cubic.c1));
}

// The samples from one time to another.
struct SampleRange {
  SampleRange(Samples& all, const FrameTiming& timing, std::size_t first, std::size_t end)
      : x(&all.x[first]),
        y(&all.y[first]),
        z(&all.z[first]),
        depth(&all.depth[first]),
        size(static_cast<Index>(end) - static_cast<Index>(first)),
        time(timing.time_of(first)) {}

  HWY_INLINE void put(Index i, const Lens& lens, Floats view_x, Floats view_y,
                      Floats view_z) const {
    const Floats scale = magnification(lens, view_z);
    store(hn::MulAdd(view_x, scale, all(lens.pan.x)), x + i);
    store(hn::MulAdd(view_y, scale, all(lens.pan.y)), y + i);
    store(view_z, depth + i);
  }

  float *x, *y, *z, *depth;
  Index size;
  float time;  // of the first
};

HWY_INLINE void trace_jump(const Jump& jump, float level, const Lens& lens,
                           const SampleRange& out) {
  const glm::vec3 way = jump.to - jump.from;
  const float moving_for = out.time - jump.start - jump.wait;
  for (Index i = 0; i < out.size; i += lanes()) {
    const Floats time = hn::Add(hn::Iota(Tag(), 0), all(moving_for + static_cast<float>(i)));
    const Floats t = clamp(hn::Div(time, all(std::max(jump.move, 1e-3F))), all(0), all(1));
    const Floats eased = polynomial(t, 0.0F, 0.0F, 3.0F, -2.0F);
    out.put(i, lens, polynomial(eased, jump.from.x, way.x), polynomial(eased, jump.from.y, way.y),
            polynomial(eased, jump.from.z, way.z));
    store(all(level), out.z + i);
  }
}

// A whole line in a few samples cannot follow a gain that changes so fast. With no Z, trying to
// frays its ends, which is worth it only to show paint.
HWY_INLINE float trust_in_evening(const Drawing& drawing, const StrokeTiming& slot) {
  if (!drawing.shades_by_speed() || drawing.is_painted) return (slot.duration - 3) / 4;
  return (slot.duration / drawing.oversampling - 6) / 6;
}

// Writes where the beam is on its bone, and its level.
template <bool IsShaded>
HWY_NOINLINE void trace_chain(const Chain& chain, const Drawing& drawing, const SampleRange out,
                              const Tracer::Places places) {
  const Index stride = chain.backward ? -1 : 1;
  const float span = chain.backward ? -2 : 2;
  const Stroke* const strokes = drawing.strokes.begin();
  const StrokeTiming* const slots = drawing.slots.data();
  Index first = 0;
  Index n = chain.nth(0);
  for (std::uint32_t left = chain.size(); left > 0; --left, n += stride) {
    const Stroke& stroke = strokes[n];
    const StrokeTiming& slot = slots[n];
    const Index end =
        left == 1
            ? out.size
            : std::min(static_cast<Index>(std::ceil(slots[n + stride].start - out.time)), out.size);
    const Floats w_step = all(span / slot.duration);
    const float middle = slot.start - out.time + slot.duration / 2;
    for (Index i = first; i < end; i += lanes()) {
      const Floats time = hn::Add(hn::Iota(Tag(), 0), all(static_cast<float>(i) - middle));
      const Floats w = clamp(hn::Mul(time, w_step), all(-1), all(1));
      store(at(stroke.along, w), places.along + i);
      store(at(stroke.radius, w), places.radius + i);
      store(at(stroke.angle, w), places.angle + i);
      store(all(slot.level), out.z + i);
      if constexpr (IsShaded) {
        const Cubic& angle = stroke.angle;
        const float per_area = stroke.area > 1e-12F ? even_gain * 2 * drawing.spacing *
                                                          chain.solid->scale / stroke.area
                                                    : 0;
        store(hn::Mul(hn::Abs(polynomial(w, angle.c1, 2 * angle.c2, 3 * angle.c3)), all(per_area)),
              places.pace + i);
        const float sliver = per_area > 0 ? 2 - 3 * std::abs(angle.c1 + angle.c3) : 1;
        store(all(saturate(std::max(trust_in_evening(drawing, slot), sliver))), places.trust + i);
      }
    }
    first = std::max(first, end);
  }
}

// One chain may pass over many limbs of a mesh, so it is shaded in parts.
void shade_mesh(const Chain& chain, const Drawing& drawing, const FrameTiming& timing,
                const Tracer::Places& places, std::size_t first, std::size_t end, Samples& samples,
                ShadePass& shade_pass) {
  std::size_t shaded = first;
  std::size_t reached = first;
  for (std::uint32_t n = 0; n < chain.size(); ++n) {
    const MeshLook look = drawing.strokes[chain.nth(n)].look;
    const bool is_last = n + 1 == chain.size();
    const std::size_t stop =
        is_last ? end : std::min(timing.sample_from(drawing.slots[chain.nth(n + 1)].start), end);
    for (; reached < stop; ++reached) places.pace[reached - first] = 1 - look.dimming;
    if (!is_last) {
      const MeshLook next = drawing.strokes[chain.nth(n + 1)].look;
      if (next.limb == look.limb && next.is_outline == look.is_outline) continue;
    }
    Chain part = chain;
    part.solid += look.limb;
    if (look.is_outline) part.stroke_kind = StrokeKind::outline;
    const std::size_t skip = shaded - first;
    shade_pass.finish(part,
                      {places.along + skip, places.radius + skip, places.angle + skip,
                       places.pace + skip, places.trust + skip},
                      shaded, reached, samples);
    shaded = reached;
  }
}

// Takes copies, which the stores cannot alias. Two short loops overlap better than one long one.
HWY_NOINLINE void project(const Solid solid, const Lens lens, const Tracer::Places places,
                          const SampleRange out) {
  for (Index i = 0; i < out.size; i += lanes()) {
    Floats on_u, on_v;
    resolve(load(places.radius + i), load(places.angle + i), on_u, on_v);
    store(on_u, places.radius + i);
    store(on_v, places.angle + i);
  }
  for (Index i = 0; i < out.size; i += lanes()) {
    Floats x, y, z;
    to_view(solid, load(places.along + i), load(places.radius + i), load(places.angle + i), x, y,
            z);
    out.put(i, lens, x, y, z);
  }
}

// Darkens what is off the screen, and clamps it to the edge.
void crop(const SampleRange out) {
  for (Index i = 0; i < out.size; i += lanes()) {
    const Floats x = load(out.x + i);
    const Floats y = load(out.y + i);
    const Floats margin = hn::Sub(all(dark_edge), hn::Max(hn::Abs(x), hn::Abs(y)));
    const Floats shown = clamp(hn::Mul(margin, all(1 / (dark_edge - screen_edge))), all(0), all(1));
    store(clamp(x, all(-1), all(1)), out.x + i);
    store(clamp(y, all(-1), all(1)), out.y + i);
    store(hn::Mul(load(out.z + i), shown), out.z + i);
  }
}

}  // namespace

void trace_lanes(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                 const Tracer::Places& places, Samples& samples, ShadePass* shade_pass,
                 bool crops) {
  bool clipped = shade_pass != nullptr;
  std::size_t done = 0;
  const auto up_to = [&](std::size_t end) {
    const std::size_t first = std::exchange(done, std::max(done, end));
    return SampleRange(samples, timing, first, done);
  };
  for (const Chain& chain : drawing.chains) {
    trace_jump(chain.jump, drawing.jump_level, lens, up_to(timing.sample_from(chain.jump.end())));
    const std::size_t first = done;
    const SampleRange out =
        up_to(timing.sample_from(drawing.jump_after(chain, timing.length).start));
    if (shade_pass != nullptr) {
      trace_chain<true>(chain, drawing, out, places);
      if (chain.solid->surface->is_mesh) {
        shade_mesh(chain, drawing, timing, places, first, done, samples, *shade_pass);
      } else {
        shade_pass->finish(chain, places, first, done, samples);
      }
    } else {
      trace_chain<false>(chain, drawing, out, places);
      project(*chain.solid, lens, places, out);
    }
    clipped = clipped || chain.solid->clipped;
  }
  trace_jump(drawing.closing_jump(timing.length), drawing.jump_level, lens, up_to(timing.samples));

  spread_hops(drawing, lens, timing, samples);
  soften_edges(drawing, timing, samples.z);
  const SampleRange frame(samples, timing, 0, timing.samples);
  for (Index i = 0; i < frame.size; i += lanes()) {
    store(clamp(load(frame.z + i), all(0), all(1)), frame.z + i);
  }
  if (shade_pass != nullptr) shade_pass->finish_frame(timing.samples, samples);
  if (clipped && crops) crop(frame);
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(trace_lanes);

Tracer::Tracer(std::size_t max_samples)
    : along_(max_samples + Samples::slack),
      radius_(along_),
      angle_(along_),
      pace_(along_),
      trust_(along_),
      between_(std::min(max_samples, most_filtered_samples)) {
  [[maybe_unused]] static const bool chosen =
      (hwy::GetChosenTarget().Update(hwy::SupportedTargets()), true);
}

void Tracer::trace(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                   Samples& samples, ShadePass* shade_pass, bool crops) noexcept {
  const Places places{along_.data(), radius_.data(), angle_.data(), pace_.data(), trust_.data()};
  HWY_DYNAMIC_DISPATCH(trace_lanes)(drawing, lens, timing, places, samples, shade_pass, crops);
  if (!drawing.has_hops || shade_pass != nullptr || timing.samples > most_filtered_samples) return;
  FrameTiming later = timing;
  later.first_sample += 0.5F;
  HWY_DYNAMIC_DISPATCH(trace_lanes)(drawing, lens, later, places, between_, nullptr, crops);
  filter_aliases(samples, between_, timing.samples, crops ? 1 : INFINITY);
}

}  // namespace animac
#endif
