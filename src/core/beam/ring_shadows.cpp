#include "core/beam/ring_shadows.hpp"

#include <glm/mat3x3.hpp>
#include <utility>

#include "core/beam/fixed_lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/ring_shadows.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/cone_rays-inl.hpp"
#include "core/beam/ring_remains-inl.hpp"

// Each lane has a ring. A ray takes long to cast but waits for no other, so each stage lists work
// for the next, and the steps of a loop overlap.
HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

// An occluder, as the bone sees it.
struct Caster {
  HWY_INLINE void set(const Occluder& occluder, const Solid& bone) {
    const Solid& solid = *occluder.solid;
    const glm::mat3 axes(solid.u, solid.d, solid.v);
    planes.set(*occluder.shadow, bone);
    start = (bone.start - solid.start) * axes;
    u = bone.u * axes;
    d = bone.d * axes;
    v = bone.v * axes;
    eye_away = solid.eye_away;
    extent = occluder.extent;
    cones = occluder.cones;
  }

  ShadowPlanes planes;
  glm::vec3 start, u, d, v;  // the bone's, in the occluder's axes
  float eye_away;
  Extent extent;
  std::span<const Cone> cones;
};

// A vector of rings, in an occluder's axes.
class RingsInView {
 public:
  HWY_INLINE RingsInView(const Caster& caster, Floats along) : u_(caster.u), v_(caster.v) {
    for (int axis = 0; axis < 3; ++axis)
      centre_[axis] = polynomial(along, caster.start[axis], caster.d[axis]);
  }

  HWY_INLINE ConeRay ray_from(const Phasor& round) const {
    const auto on = [&](int axis) HWY_ATTR {
      return hn::MulAdd(round.sin, all(v_[axis]),
                        hn::MulAdd(round.cos, all(u_[axis]), centre_[axis]));
    };
    return {on(1), on(0), on(2) * on(2), all(1)};
  }

 private:
  std::array<Floats, 3> centre_;
  glm::vec3 u_, v_;
};

// A vector of rings, and what may hide them.
struct Pairing {
  const Caster* caster;
  std::size_t ring;
};

// The probes that may be hidden, and one more on each side. Each ring has its own.
struct ProbeRun {
  Floats first;
  Floats steps;  // from that to the last, or -1 for none
  Phasor round;  // where the first is
  Phasor step;
  Pairing pairing;
  std::size_t probes;  // in the longest
};

// An end of a hidden stretch. It lies between a hidden place and a visible one.
struct ShadowEdge {
  HWY_INLINE Floats place() const {
    const Floats share = inside / (inside - outside);
    return hn::MulAdd(hn::IfThenElseZero(share > 0, Min(share, all(1))), step, hidden);
  }

  // Given the clearance half way, keeps the half with the edge. Returns whether that was too far
  // from straight to be interpolated.
  HWY_INLINE bool halve(Floats clearance) {
    constexpr float tolerance = 1.0F / 16;  // in steps; the half that is kept is far straighter
    const Floats sag = clearance - 0.5F * (inside + outside);
    const Mask is_bent = Abs(sag * step) > tolerance * Abs(outside - inside);
    const Mask is_hidden = clearance <= all(0);
    step = 0.5F * step;
    hidden = select(is_hidden, hidden + step, hidden);
    inside = select(is_hidden, clearance, inside);
    outside = select(is_hidden, outside, clearance);
    return any(is_bent);
  }

  Floats hidden, step;     // no step, if the stretch reaches the end of its run
  Floats inside, outside;  // the clearance at each
  Pairing pairing;
};

class ShadowFinder {
 public:
  static constexpr std::size_t most_casters = 6;

  HWY_INLINE ShadowFinder(const ShadowedBone& bone, RingRemains& rings, PacedYield& yield)
      : bone_(bone), rings_(rings), yield_(yield) {}

  HWY_INLINE void subtract(std::span<const Occluder> occluders) {
    run_count_ = 0;
    for (std::size_t i = 0; i < occluders.size(); ++i) casters_[i].set(occluders[i], bone_.solid);
    for (std::size_t i = 0; i < occluders.size(); ++i) add_runs(casters_[i]);
    const std::span<ProbeRun> runs = std::span(runs_).first(run_count_);
    for (ProbeRun& run : runs) {
      run.round = round_at(run.pairing.ring, run.first);
      run.step = phasor(load(&rings_.turn[run.pairing.ring]));
    }
    for (const ProbeRun& run : runs) {
      aim(run);
      run.pairing.caster->cones.size() >= many_cones ? cast_all<true>(run) : cast_all<false>(run);
      add_stretches(run);
    }
    subtract_stretches();
  }

 private:
  static constexpr std::size_t most_edges = 32;

  HWY_INLINE Phasor round_at(std::size_t ring, Floats place) const {
    return phasor(place * load(&rings_.turn[ring]) - load(rings_.half_arc + ring),
                  load(rings_.radius + ring));
  }

  HWY_INLINE void add_runs(const Caster& caster) {
    const Extent extent = caster.extent;
    std::uint64_t level = 0;
    for (std::size_t i = 0; i < rings_.size; i += lane_count) {
      const Floats along = load(rings_.along + i);
      level |= std::uint64_t{bits_of((along >= all(extent.from)) & (along <= all(extent.to)))} << i;
    }
    level &= rings_.facing;
    yield_.after(50);
    if (level == 0) return;
    const auto lowest = static_cast<std::size_t>(std::countr_zero(level));
    const auto count = static_cast<std::size_t>(std::bit_width(level >> lowest));
    const std::size_t size = (count + lane_count - 1) / lane_count * lane_count;
    const std::size_t first = std::min(lowest, rings_.size - size);
    for (std::size_t ring = first; ring < first + size; ring += lane_count) add_run(caster, ring);
    yield_.after(3 * size);
  }

  HWY_INLINE void add_run(const Caster& caster, std::size_t ring) {
    const Floats half_arc = load(rings_.half_arc + ring);
    Floats from = -half_arc;
    Floats to = half_arc;
    keep_within(caster.planes, load(rings_.along + ring),
                1 / Max(load(rings_.radius + ring), all(1e-9F)), from, to);
    const Floats per_turn = 1 / Max(load(&rings_.turn[ring]), all(1e-9F));
    const Floats lowest = hn::Ceil((from + half_arc) * per_turn - 1e-3F);
    const Floats highest = Floor((to + half_arc) * per_turn + 1e-3F);

    // What is hidden already needs no more probes.
    const Floats left_from = load(&rings_.from[ring]);
    const Floats left_to = load(&rings_.to[ring]);
    const Floats first = Max(lowest - 1, Floor(left_from));
    const Floats last = Min(highest + 1, hn::Ceil(left_to));
    const Mask has_any = (lowest <= highest) & (first < last) & (left_from < left_to);
    ProbeRun& run = runs_[run_count_];
    run.first = hn::IfThenElseZero(has_any, first);
    run.steps = select(has_any, last - first, all(-1));
    run.pairing = {&caster, ring};
    run.probes = static_cast<std::size_t>(static_cast<int>(most_of(run.steps + 1)));
    run_count_ += any(has_any) ? 1 : 0;
  }

  // Each probe is the one before, turned by a step.
  HWY_INLINE void aim(const ProbeRun& run) {
    const auto [caster, ring] = run.pairing;
    const RingsInView rings(*caster, load(rings_.along + ring));
    const Phasor step = run.step;
    Phasor round = run.round;
    for (ConeRay& ray : std::span(rays_).first(run.probes)) {
      ray = rings.ray_from(round);
      rotate(step.cos, step.sin, round.cos, round.sin);
    }
  }

  // Takes copies, which the stores cannot alias.
  template <bool HasMany>
  HWY_NOINLINE void cast_all(const ProbeRun& run) {
    const float eye_away = run.pairing.caster->eye_away;
    const RayEnds ends = bone_.ray_ends;
    const std::span<ConeRay> rays = std::span(rays_).first(run.probes);
    for (const Cone cone : run.pairing.caster->cones) {
      for (ConeRay& ray : rays) {
        std::array<ConeRay, 1> copy{ray};
        cast<HasMany>(copy, {&cone, 1}, eye_away, ends);
        ray.clearance = copy[0].clearance;
      }
      yield_.after(5 + 2 * rays.size());
    }
  }

  // Each pass lists the last stretch of hidden probes on each ring, and leaves any before it.
  HWY_INLINE void add_stretches(const ProbeRun& run) {
    for (Floats limit = run.steps; any(limit >= all(0));) {
      if (edge_count_ == most_edges) subtract_stretches();
      const Floats none = all(-1);
      Floats first = none, last = none, last_before = none;
      Floats before_first = none, at_first = none, at_last = none, after_last = none;
      Floats number = all(0), previous = all(1);
      Mask was_hidden = number < 0;
      for (std::size_t n = 0; n < run.probes; ++n, number = number + 1) {
        const Floats clearance = rays_[n].clearance;
        const Mask is_hidden = (clearance <= all(0)) & (number <= limit);
        const Mask begins = hn::AndNot(was_hidden, is_hidden);
        last_before = select(begins, last, last_before);
        first = select(begins, number, first);
        before_first = select(begins, previous, before_first);
        at_first = select(begins, clearance, at_first);
        last = select(is_hidden, number, last);
        at_last = select(is_hidden, clearance, at_last);
        after_last = select(was_hidden, clearance, after_last);
        previous = clearance;
        was_hidden = is_hidden;
      }
      limit = last_before;
      const Mask has_any = last > -1;
      const Floats origin = hn::IfThenElseZero(has_any, run.first);
      edges_[edge_count_] = {origin + first, hn::IfThenElseZero(first > 0, all(-1)), at_first,
                             before_first, run.pairing};
      edges_[edge_count_ + 1] = {origin + last,
                                 hn::IfThenElseZero(has_any & (last < run.steps), all(1)), at_last,
                                 after_last, run.pairing};
      edge_count_ += any(has_any) ? 2 : 0;
      yield_.after(40 + 5 * run.probes);
    }
  }

  HWY_NOINLINE void subtract_stretches() {
    constexpr int most_halvings = 5;
    std::array<ShadowEdge*, most_edges> open;
    std::array<Phasor, most_edges> rounds;
    std::array<std::array<ConeRay, 1>, most_edges> rays;
    std::size_t count = 0;
    for (ShadowEdge& edge : std::span(edges_).first(edge_count_)) {
      open[count] = &edge;
      count += any(Abs(edge.step) > 0) ? 1 : 0;
    }
    for (int round = 0; round < most_halvings && count > 0; ++round) {
      for (std::size_t i = 0; i < count; ++i)
        rounds[i] = round_at(open[i]->pairing.ring, open[i]->hidden + 0.5F * open[i]->step);
      for (std::size_t i = 0; i < count; ++i) {
        const auto [caster, ring] = open[i]->pairing;
        rays[i] = {RingsInView(*caster, load(rings_.along + ring)).ray_from(rounds[i])};
      }
      for (std::size_t i = 0; i < count; ++i) {
        const Caster& caster = *open[i]->pairing.caster;
        cast(rays[i], caster.cones, caster.eye_away, bone_.ray_ends);
        yield_.after(20 + 3 * caster.cones.size());
      }
      for (std::size_t i = 0, were_open = std::exchange(count, 0); i < were_open; ++i) {
        open[count] = open[i];
        count += open[i]->halve(rays[i][0].clearance) ? 1 : 0;
      }
    }
    for (std::size_t i = 0; i < edge_count_; i += 2)
      rings_.subtract(edges_[i].pairing.ring, edges_[i].place(), edges_[i + 1].place());
    yield_.after(20 * std::exchange(edge_count_, 0));
  }

  const ShadowedBone& bone_;
  RingRemains& rings_;
  PacedYield& yield_;
  std::size_t run_count_ = 0, edge_count_ = 0;
  std::array<Caster, most_casters> casters_;
  std::array<ProbeRun, most_casters * RingRemains::most_vectors> runs_;
  std::array<ConeRay, RingSight::most_steps + 1> rays_;  // of one run
  std::array<ShadowEdge, most_edges> edges_;             // in pairs
};

}  // namespace

void subtract_shadows_lanes(Rings& rings, const ShadowedBone& bone,
                            BoundedVector<VisibleSpan>& spans, PacedYield& yield) {
  RingRemains remains;
  ShadowFinder finder(bone, remains, yield);
  for (std::size_t first = 0; first < rings.size(); first += RingRemains::most_rings) {
    remains.start(rings, first, bone.density);
    for (std::span<const Occluder> left = bone.occluders; !left.empty();) {
      const std::size_t count = std::min(left.size(), ShadowFinder::most_casters);
      finder.subtract(left.first(count));
      left = left.subspan(count);
    }
    remains.finish(rings, spans);
    yield.after(20 + 4 * remains.size);
  }
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(subtract_shadows_lanes);

void subtract_shadows(Rings& rings, const ShadowedBone& bone, BoundedVector<VisibleSpan>& spans,
                      PacedYield& yield) noexcept {
  HWY_DYNAMIC_DISPATCH(subtract_shadows_lanes)(rings, bone, spans, yield);
}

}  // namespace animac
#endif
