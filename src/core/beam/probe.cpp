#include "core/beam/probe.hpp"

#include "core/beam/fixed_lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/beam/probe.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include "core/beam/ring_probe-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {
namespace {

HWY_INLINE std::size_t vectors_for(std::size_t count) {
  return (count + lane_count - 1) / lane_count;
}

// The lanes of vector `n` that hold any of the first `count` probes.
HWY_INLINE std::uint8_t lanes_in_use(std::size_t n, std::size_t count) {
  return static_cast<std::uint8_t>((1U << std::min(count - n * lane_count, lane_count)) - 1);
}

// Finds which vectors of gaps overlap an occluder's extent.
HWY_INLINE void narrow(Occluder& occluder, const GapAxis& along, std::size_t count,
                       bool is_shaped) {
  occluder.first_vector = occluder.end_vector = 0;
  for (std::size_t n = 0, i = 0; i < count; ++n, i += lane_count) {
    const Floats seen = load(&along.seen[i]);
    const Floats unseen = seen + load(&along.step[i]);
    const Mask level = (Min(seen, unseen) <= all(occluder.extent.to)) &
                       (Max(seen, unseen) >= all(occluder.extent.from));
    if (!is_shaped && (bits_of(level) & lanes_in_use(n, count)) == 0) continue;
    if (occluder.end_vector == 0) occluder.first_vector = n;
    occluder.end_vector = n + 1;
  }
}

}  // namespace

// The last vector of each arc spills into the next arc, which then overwrites it.
void spread_lanes(Probes& probes, std::span<const Arc> arcs, const int* counts) {
  std::size_t first = 0;
  for (const Arc arc : arcs) {
    const int count = *counts++;
    const std::size_t end = first + static_cast<std::size_t>(count);
    const float step = 1 / static_cast<float>(count - 1);
    Floats number = hn::Iota(Tag(), 0);
    for (std::size_t i = first; i < end; i += lane_count, number = number + float{lane_count}) {
      const Floats share = step * number;
      store(mix(all(arc.from.along), all(arc.to.along), share), &probes.along[i]);
      store(mix(all(arc.from.radius), all(arc.to.radius), share), &probes.radius[i]);
      store(mix(all(arc.from_angle), all(arc.to_angle), share), &probes.angle[i]);
    }
    first = end;
  }
}

void probe_lanes(Probes& probes, std::size_t count, const Solid& solid,
                 std::span<Occluder> occluders, const Lens& lens) {
  const std::size_t vectors = vectors_for(count);
  locate(probes, vectors, solid);
  std::fill_n(probes.lanes_seen.begin(), vectors, (1U << lane_count) - 1);
  probes.lanes_seen[vectors - 1] = lanes_in_use(vectors - 1, count);
  use_all_vectors(occluders, vectors);
  occlude<true>(probes, vectors, solid, occluders, lens);
  for (std::size_t n = 0, word = 0; n < vectors; ++word) {
    std::uint64_t bits = 0;
#pragma GCC unroll 8
    for (std::size_t bit = 0; bit < 64; bit += lane_count, ++n)
      bits |= std::uint64_t{probes.lanes_seen[n]} << bit;
    probes.seen[word] = bits;
  }
}

void probe_rings_lanes(Probes& probes, const Rings& rings, std::size_t first, float density,
                       const Solid& solid, std::span<Occluder> occluders, const Lens& lens,
                       RingSight& sight) {
  survey_rings(probes, rings, first, density, solid, occluders, lens, sight);
}

void bisect_lanes(Probes& probes, const Gaps& gaps, std::size_t count, int halvings,
                  const Solid& solid, std::span<Occluder> occluders, const Lens& lens,
                  float* reached) {
  const std::size_t vectors = vectors_for(count);
  if (vectors == 0) return;
  const auto aim = [&](std::size_t n, Floats known, float stride) HWY_ATTR {
    const std::size_t i = n * lane_count;
    const auto at = [&](const GapAxis& axis) HWY_ATTR {
      return hn::MulAdd(known + stride, load(&axis.step[i]), load(&axis.seen[i]));
    };
    store(known, reached + i);
    store(at(gaps[0]), &probes.along[i]);
    store(at(gaps[1]), &probes.radius[i]);
    store(at(gaps[2]), &probes.angle[i]);
    probes.lanes_seen[n] = (1U << lane_count) - 1;
  };
  for (Occluder& occluder : occluders) {
    narrow(occluder, gaps[0], count, solid.shaped);
    probes.yield.after(2 * vectors);
  }
  float stride = 0.5F;
  for (std::size_t n = 0; n < vectors; ++n) aim(n, all(0), stride);
  for (int round = 0; round < halvings; ++round, stride /= 2) {
    probes.lanes_seen[vectors - 1] = lanes_in_use(vectors - 1, count);
    locate(probes, vectors, solid);
    occlude<false>(probes, vectors, solid, occluders, lens);
    for (std::size_t n = 0; n < vectors; ++n) {
      const Floats gain = hn::IfThenElseZero(mask_of(probes.lanes_seen[n]), all(stride));
      aim(n, load(reached + n * lane_count) + gain, stride / 2);
    }
  }
}

void point_lanes(const Solid& solid, ProfilePoint profile_point, float angle, glm::vec3& point) {
  Floats x, y, z;
  shaped_point(solid, all(profile_point.along), all(profile_point.radius), all(angle), x, y, z);
  point = {hn::GetLane(x), hn::GetLane(y), hn::GetLane(z)};
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animac {

HWY_EXPORT(spread_lanes);
HWY_EXPORT(probe_lanes);
HWY_EXPORT(probe_rings_lanes);
HWY_EXPORT(bisect_lanes);
HWY_EXPORT(point_lanes);

// Uses the same arithmetic as the samples, so that a jump lands exactly where its chain begins.
glm::vec3 Solid::shaped_point(ProfilePoint profile_point, float angle) const noexcept {
  glm::vec3 point;
  HWY_DYNAMIC_DISPATCH(point_lanes)(*this, profile_point, angle, point);
  return point;
}

void spread(Probes& probes, std::span<const Arc> arcs, std::span<const int> counts) noexcept {
  HWY_DYNAMIC_DISPATCH(spread_lanes)(probes, arcs, counts.data());
}

void probe(Probes& probes, std::size_t count, const Solid& solid, std::span<Occluder> occluders,
           const Lens& lens) noexcept {
  probes.ray_ends = ray_ends(lens);
  HWY_DYNAMIC_DISPATCH(probe_lanes)(probes, count, solid, occluders, lens);
}

void probe_rings(Probes& probes, const Rings& rings, std::size_t first, float density,
                 const Solid& solid, std::span<Occluder> occluders, const Lens& lens,
                 RingSight& sight) noexcept {
  probes.ray_ends = ray_ends(lens);
  HWY_DYNAMIC_DISPATCH(probe_rings_lanes)
  (probes, rings, first, density, solid, occluders, lens, sight);
}

void bisect(Probes& probes, const Gaps& gaps, std::size_t count, int halvings, const Solid& solid,
            std::span<Occluder> occluders, const Lens& lens, Probes::Column& reached) noexcept {
  probes.ray_ends = ray_ends(lens);
  HWY_DYNAMIC_DISPATCH(bisect_lanes)
  (probes, gaps, count, halvings, solid, occluders, lens, reached.data());
}

}  // namespace animac
#endif
