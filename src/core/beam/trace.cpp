#include "core/beam/trace.hpp"

#include <utility>

#include "core/base/paced_yield.hpp"
#include "core/beam/alias_filter.hpp"
#include "core/beam/edges.hpp"
#include "core/beam/fixed_lanes.hpp"
#include "core/beam/shade/shade_pass.hpp"
#include "core/beam/skin/surface.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/trace.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/arithmetic-inl.hpp"

// Strokes are short, so each chain takes two passes. The first goes stroke by stroke and does as
// little as it can. The second keeps every lane busy. In both, the last vector spills into samples
// that are then overwritten, which is cheaper than masking it.
HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

using Index = std::ptrdiff_t;

constexpr auto lanes = static_cast<Index>(lane_count);

template <bool IsLinear>
HWY_INLINE Floats at(const Cubic& cubic, Floats w) {
  if constexpr (IsLinear) return polynomial(w, cubic.c0, cubic.c1);
  return hn::MulAdd(w * w, polynomial(w, cubic.c2, cubic.c3), polynomial(w, cubic.c0, cubic.c1));
}

// Gate::level_at.
HWY_INLINE Floats level_at(const Gate& gate, Floats angle) {
  const Floats turns = 1 / two_pi * (angle - gate.centre);
  const Floats open = saturate(gate.opening - gate.closing * Abs(turns - hn::Round(turns)));
  return hn::MulAdd(gate.rise * open * open, polynomial(open, 3.0F, -2.0F), all(gate.low));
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
  for (Index i = 0; i < out.size; i += lanes) {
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

// For a shaded frame, writes what ShaderRun calls the pace and the trust.
HWY_INLINE void trace_pace(const Chain& chain, const Drawing& drawing, const Stroke& stroke,
                           const StrokeTiming& slot, Floats w, float* pace, float* trust) {
  const Cubic& angle = stroke.angle;
  const float per_area =
      stroke.area > 1e-12F ? even_gain * 2 * drawing.spacing * chain.solid->scale / stroke.area : 0;
  store(per_area * Abs(polynomial(w, angle.c1, 2 * angle.c2, 3 * angle.c3)), pace);
  const float sliver = per_area > 0 ? 2 - 3 * std::abs(angle.c1 + angle.c3) : 1;
  store(all(saturate(std::max(trust_in_evening(drawing, slot), sliver))), trust);
}

// Where some neighbouring strokes fall among their chain's samples.
struct StrokeSamples {
  static constexpr std::uint32_t most = 128;

  // The chain has the frame's samples from `begin` up to `end`.
  HWY_INLINE void find(const StrokeTiming* slots, std::uint32_t count, const FrameTiming& timing,
                       float begin, float end, float direction) {
    for (std::uint32_t i = 0; i < count; i += lane_count) {
      Floats start, duration, level;
      hn::LoadInterleaved3(Tag(), reinterpret_cast<const float*>(slots + i), start, duration,
                           level);
      const Floats place = start - timing.first_sample;
      const Floats first = clamp(hn::Ceil(place), all(begin), all(end));
      const Floats step = 2 / duration;
      hn::StoreU(hn::ConvertTo(IntTag(), first - begin), IntTag(), &firsts[i + 1]);
      store(direction * clamp((first - place) * step - 1, all(-1), all(1)), &w_firsts[i]);
      // A shorter stroke has only one sample, and what spills must stay finite.
      store(direction * Min(step, all(4)), &w_steps[i]);
    }
  }

  std::array<std::int32_t, most + 2>
      firsts;  // with a place at each end for the stroke that follows
  std::array<float, most> w_firsts, w_steps;
};

// Writes where the beam is on its bone, and its level.
template <bool IsShaded, bool IsGated>
HWY_NOINLINE void trace_chain(const Chain& chain, const Drawing& drawing, const FrameTiming& timing,
                              std::size_t begin, std::size_t end, const Tracer::Places places,
                              float* z, PacedYield& yield) {
  const Index stride = chain.backward ? -1 : 1;
  StrokeSamples batch;
  for (std::uint32_t done = 0, count = 0; done < chain.size(); done += count) {
    count = std::min(chain.size() - done, StrokeSamples::most);
    const std::uint32_t lowest = chain.nth(chain.backward ? done + count - 1 : done);
    const Stroke* const strokes = &drawing.strokes[lowest];
    const StrokeTiming* const slots = &drawing.slots[lowest];
    const Gate* const gates = &drawing.gates[lowest];
    batch.find(slots, count, timing, static_cast<float>(static_cast<Index>(begin)),
               static_cast<float>(static_cast<Index>(end)), static_cast<float>(stride));
    const std::size_t stop = done + count == chain.size()
                                 ? end
                                 : timing.sample_from(drawing.slots[chain.nth(done + count)].start);
    std::int32_t* const firsts = &batch.firsts[1];
    firsts[-1] = firsts[count] = static_cast<std::int32_t>(std::clamp(stop, begin, end) - begin);

    const Index last = chain.backward ? -1 : Index{count};
    for (Index n = chain.backward ? count - 1 : 0; n != last; n += stride) {
      const Floats w_step = all(batch.w_steps[n]);
      const Floats w_first = all(batch.w_firsts[n]);
      Floats number = hn::Iota(Tag(), 0);
      const Stroke& stroke = strokes[n];
      for (Index i = firsts[n], next = firsts[n + stride]; i < next; i += lanes) {
        const Floats w = hn::MulAdd(number, w_step, w_first);
        const Floats along = at<IsGated>(stroke.along, w);
        const Floats radius = at<IsGated>(stroke.radius, w);
        const Floats angle = at<IsGated>(stroke.angle, w);
        store(IsGated ? level_at(gates[n], angle) : all(slots[n].level), z + i);
        store(along, places.along + i);
        store(radius, places.radius + i);
        store(angle, places.angle + i);
        if constexpr (IsShaded)
          trace_pace(chain, drawing, stroke, slots[n], w, places.pace + i, places.trust + i);
        number = number + float{lane_count};
      }
    }
    const std::int32_t traced = firsts[-1] - firsts[chain.backward ? count - 1 : 0];
    yield.after(20 + static_cast<std::size_t>(traced));
  }
}

template <bool IsShaded>
HWY_INLINE auto chain_tracer(const Chain& chain) {
  return chain.is_gated ? trace_chain<IsShaded, true> : trace_chain<IsShaded, false>;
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
    shade_pass.finish(part, places.from(shaded - first), shaded, reached, samples);
    shaded = reached;
  }
}

// Takes copies, which the stores cannot alias. Two short loops overlap better than one long one.
HWY_NOINLINE void project(const Solid& solid, const Lens lens, const Tracer::Places places,
                          const SampleRange out) {
#pragma GCC unroll 2
  for (Index i = 0; i < out.size; i += lanes) {
    const auto [on_u, on_v] = phasor(load(places.angle + i), load(places.radius + i));
    store(on_u, places.radius + i);
    store(on_v, places.angle + i);
  }
  const glm::mat3 axes(solid.u, solid.d, solid.v);
  const auto view = [&](Index i, int axis, float start) HWY_ATTR {
    return hn::MulAdd(load(places.angle + i), all(axes[2][axis]),
                      hn::MulAdd(load(places.radius + i), all(axes[0][axis]),
                                 polynomial(load(places.along + i), start, axes[1][axis])));
  };
  const glm::vec3 start = solid.start;
  if (lens.convergence != 0) {
    for (Index i = 0; i < out.size; i += lanes)
      out.put(i, lens, view(i, 0, start.x), view(i, 1, start.y), view(i, 2, start.z));
    return;
  }
  for (Index i = 0; i < out.size; i += lanes) {
    const Floats x = view(i, 0, start.x + lens.pan.x);
    const Floats y = view(i, 1, start.y + lens.pan.y);
    store(view(i, 2, start.z), out.depth + i);
    store(x, out.x + i);
    store(y, out.y + i);
  }
}

// Darkens what is off the screen, and clamps it to the edge.
void crop(const SampleRange out) {
  for (Index i = 0; i < out.size; i += lanes) {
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
                 const Tracer::Places& places, Samples& samples, ShadePass* shade_pass, bool crops,
                 bool has_soft_z, Yield yield) {
  PacedYield paced(yield);
  bool clipped = shade_pass != nullptr;
  std::size_t done = 0;
  const auto up_to = [&](std::size_t end) {
    const std::size_t first = std::exchange(done, std::max(done, end));
    return SampleRange(samples, timing, first, done);
  };
  for (const Chain& chain : drawing.chains) {
    const float start = chain.size() > 0 ? drawing.slots[chain.nth(0)].start : chain.jump.end();
    trace_jump(chain.jump, drawing.jump_level, lens, up_to(timing.sample_from(start)));
    const std::size_t first = done;
    const SampleRange out =
        up_to(timing.sample_from(drawing.jump_after(chain, timing.length).start));
    if (shade_pass != nullptr) {
      chain_tracer<true>(chain)(chain, drawing, timing, first, done, places, out.z, paced);
      if (chain.solid->surface->is_mesh) {
        shade_mesh(chain, drawing, timing, places, first, done, samples, *shade_pass);
      } else {
        shade_pass->finish(chain, places, first, done, samples);
      }
    } else {
      chain_tracer<false>(chain)(chain, drawing, timing, first, done, places, out.z, paced);
      project(*chain.solid, lens, places, out);
    }
    clipped = clipped || chain.solid->clipped;
    paced.after(30 + (done - first) / 2);
  }
  trace_jump(drawing.closing_jump(timing.length), drawing.jump_level, lens, up_to(timing.samples));

  spread_hops(drawing, lens, timing, samples, yield);
  if (has_soft_z) soften_edges(drawing, timing, samples.z, yield);
  yield();
  const SampleRange frame(samples, timing, 0, timing.samples);
#pragma GCC unroll 4
  for (Index i = 0; i < frame.size; i += lanes) store(saturate(load(frame.z + i)), frame.z + i);
  if (shade_pass != nullptr) shade_pass->finish_frame(timing.samples, samples);
  if (clipped && crops) crop(frame);
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(trace_lanes);

Tracer::Tracer(std::size_t max_samples)
    : along_(max_samples + Samples::slack + 8),
      radius_(along_),
      angle_(along_),
      pace_(along_),
      trust_(along_),
      between_(std::min(max_samples, most_filtered_samples)) {
  [[maybe_unused]] static const bool chosen =
      (hwy::GetChosenTarget().Update(hwy::SupportedTargets()), true);
}

void Tracer::trace(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                   Samples& samples, ShadePass* shade_pass, bool crops, Yield yield) noexcept {
  const Places places{vector_aligned(along_.data()), vector_aligned(radius_.data()),
                      vector_aligned(angle_.data()), vector_aligned(pace_.data()),
                      vector_aligned(trust_.data())};
  HWY_DYNAMIC_DISPATCH(trace_lanes)(drawing, lens, timing, places, samples, shade_pass, crops,
                                    has_soft_z_, yield);
  if (!drawing.has_hops || shade_pass != nullptr || timing.samples > most_filtered_samples) return;
  FrameTiming later = timing;
  later.first_sample += 0.5F;
  HWY_DYNAMIC_DISPATCH(trace_lanes)(drawing, lens, later, places, between_, nullptr, crops, false,
                                    yield);
  filter_aliases(samples, between_, timing.samples, crops ? 1 : INFINITY);
}

}  // namespace animac
#endif
