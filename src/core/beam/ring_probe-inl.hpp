// Probes rings, one in each lane: vector n holds the nth probe of each. Like simd-inl.hpp, it has a
// toggling guard.
#if defined(ANIMAC_BEAM_RING_PROBE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_RING_PROBE_INL
#undef ANIMAC_BEAM_RING_PROBE_INL
#else
#define ANIMAC_BEAM_RING_PROBE_INL
#endif

#include "core/beam/occlusion-inl.hpp"
#include "core/beam/rings.hpp"
#include "core/beam/shadow_planes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

inline constexpr std::uint8_t no_probe = RingSight::most_steps + 1;

struct RingLanes {
  Floats along, radius, per_radius;
  Floats from, to;        // angles
  Floats steps;           // between them
  Floats turn, per_turn;  // in a step
  Phasor step;
  Mask faces_eye;
};

// Takes up to `count` rings from `first`.
HWY_INLINE void load_rings(const Rings& rings, std::size_t first, std::size_t count, float density,
                           RingLanes& lanes) {
  const Floats arc = 2 * load(rings.half_arc + first);
  lanes.along = load(rings.along + first);
  lanes.radius = load(rings.radius + first);
  lanes.per_radius = 1 / Max(lanes.radius, all(1e-9F));
  lanes.from = load(rings.from + first);
  lanes.to = load(rings.to + first);
  lanes.steps = steps_round(arc, lanes.radius, density);
  lanes.turn = arc / lanes.steps;
  lanes.per_turn = lanes.steps / Max(arc, all(1e-9F));
  lanes.step = phasor(lanes.turn);
  lanes.faces_eye = (arc > 0) & hn::FirstN(Tag(), count);
}

// Finds the probes that may be in a shadow.
HWY_INLINE void narrow(const ShadowPlanes& planes, const RingLanes& rings,
                       std::uint8_t& first_probe, std::uint8_t& end_probe) {
  Floats from = rings.from;
  Floats to = rings.to;
  keep_within(planes, rings.along, rings.per_radius, from, to);
  const Floats first = hn::Ceil((from - rings.from) * rings.per_turn - 1e-3F);
  const Floats end = Min(Floor((to - rings.from) * rings.per_turn + 1.001F), rings.steps + 1);
  const Mask has_any = rings.faces_eye & (first < end);
  first_probe = static_cast<std::uint8_t>(least_of(select(has_any, first, all(no_probe))));
  end_probe = static_cast<std::uint8_t>(most_of(select(has_any, end, all(0))));
}

// Sets an occluder's `firsts` and `ends`, for `count` rings at these places along the bone.
HWY_INLINE void narrow(Occluder& occluder, const Solid& solid, const RingLanes* lanes,
                       const float* along, std::size_t count) {
  ShadowPlanes planes;
  planes.set(*occluder.shadow, solid);
  occluder.firsts.fill(no_probe);
  occluder.ends.fill(0);
  for (std::size_t n = 0, i = 0; i < count && along[i] <= occluder.extent.to;
       ++n, i += lane_count) {
    if (along[std::min(i + lane_count, count) - 1] >= occluder.extent.from)
      narrow(planes, lanes[n], occluder.firsts[n], occluder.ends[n]);
  }
}

HWY_INLINE Points in_plane(const Points& centre, const Points& u, const Points& v, Floats on_u,
                           Floats on_v) {
  return {centre.x + on_u * u.x + on_v * v.x, centre.y + on_u * u.y + on_v * v.y,
          centre.z + on_u * u.z + on_v * v.z};
}

// Each probe is the one before, turned by a step.
HWY_INLINE void place_plain(Probes& probes, const RingLanes& rings, std::size_t first,
                            std::size_t end, const Solid& solid) {
  const Phasor step = rings.step;
  auto [on_u, on_v] =
      phasor(rings.from + static_cast<float>(static_cast<int>(first)) * rings.turn, rings.radius);
  const auto spread = [](const glm::vec3& v)
                          HWY_ATTR { return Points{all(v.x), all(v.y), all(v.z)}; };
  const Points u = spread(solid.u);
  const Points v = spread(solid.v);
  const Points centre{polynomial(rings.along, solid.start.x, solid.d.x),
                      polynomial(rings.along, solid.start.y, solid.d.y),
                      polynomial(rings.along, solid.start.z, solid.d.z)};
  for (std::size_t n = first; n < end; ++n) {
    store_points(in_plane(centre, u, v, on_u, on_v), probes, n);
    rotate(step.cos, step.sin, on_u, on_v);
  }
  std::fill_n(probes.lanes_seen.begin(), RingSight::most_steps + 2, bits_of(rings.faces_eye));
}

// All of a ring's probes share its rib.
static HWY_NOINLINE void place_shaped(Probes& probes, const RingLanes& rings, std::size_t end,
                                      const Solid& solid) {
  const Floats s = solid.surface->per_length * rings.along;
  Points centre, u, v;
  from_rib<true>(solid, s, all(0), rings.along, all(0), centre.x, centre.y, centre.z);
  from_rib<false>(solid, s, all(1), all(0), all(0), u.x, u.y, u.z);
  from_rib<false>(solid, s, all(0), all(0), all(1), v.x, v.y, v.z);
  Floats step = all(0);
  for (std::size_t n = 0; n < end; ++n, step = step + 1) {
    Floats on_u, on_v;
    place_on_rib(solid, s, rings.radius, rings.from + step * rings.turn, on_u, on_v);
    store_points(in_plane(centre, u, v, on_u, on_v), probes, n);
    probes.lanes_seen[n] =
        static_cast<std::uint8_t>(bits_of(rings.faces_eye & (step <= rings.steps)));
    probes.yield.after(40);
  }
}

// From a byte of rings for each probe, to a word of probes for each ring. `word` is 0 or 1.
HWY_INLINE Ints hidden_probes(const Probes& probes, std::size_t first, std::size_t end,
                              std::size_t word) {
  first = std::max(first, 32 * word);
  end = std::min(end, 32 * word + 32);
  Ints hidden = hn::Zero(IntTag());
  Ints bit = hn::Set(IntTag(), static_cast<std::int32_t>(1U << first % 32));
  for (std::size_t n = first; n < end; ++n, bit = hn::ShiftLeft<1>(bit)) {
    const auto is_seen = hn::RebindMask(IntTag(), mask_of(probes.lanes_seen[n]));
    hidden = hn::Or(hidden, hn::IfThenZeroElse(is_seen, bit));
  }
  return hidden;
}

HWY_INLINE void survey_rings(Probes& probes, const Rings& rings, std::size_t first_ring,
                             float density, const Solid& solid, std::span<Occluder> occluders,
                             const Lens& lens, RingSight& sight) {
  static_assert(RingSight::most_vectors * lane_count <= RingSight::most_rings);
  const std::size_t count =
      std::min(rings.size() - first_ring, RingSight::most_vectors * lane_count);
  std::array<RingLanes, RingSight::most_vectors> all_lanes;
  for (std::size_t n = 0, i = 0; i < count; ++n, i += lane_count)
    load_rings(rings, first_ring + i, count - i, density, all_lanes[n]);
  const std::span<Occluder> narrowed = solid.shaped ? occluders.first(0) : occluders;
  for (Occluder& occluder : narrowed) {
    narrow(occluder, solid, all_lanes.data(), rings.along + first_ring, count);
    probes.yield.after(60);
  }

  sight.rings = static_cast<std::uint32_t>(count);
  sight.facing = sight.clear = 0;
  for (std::size_t n = 0, i = 0; i < count; ++n, i += lane_count) {
    const RingLanes& lanes = all_lanes[n];
    const std::uint64_t facing = std::uint64_t{bits_of(lanes.faces_eye)} << i;
    sight.facing |= facing;
    std::size_t first = no_probe;
    std::size_t end = 0;
    for (Occluder& occluder : narrowed) {
      first = std::min<std::size_t>(first, occluder.firsts[n]);
      end = std::max<std::size_t>(end, occluder.ends[n]);
      occluder.first_vector = occluder.firsts[n];
      occluder.end_vector = occluder.ends[n];
    }
    if (solid.shaped || solid.clipped || probes.triangles != nullptr) {
      first = 0;
      end = static_cast<std::uint8_t>(most_of(select(lanes.faces_eye, lanes.steps + 1, all(0))));
    }
    probes.yield.after(10 + 2 * occluders.size() + 4 * end);
    if (first >= end) {
      sight.clear |= facing;
      continue;
    }

    if (solid.shaped) {
      place_shaped(probes, lanes, end, solid);
      use_all_vectors(occluders, end);
      occlude<true>(probes, end, solid, occluders, lens);
    } else {
      place_plain(probes, lanes, first, end, solid);
      occlude<false>(probes, end, solid, occluders, lens);
    }
    const Ints low = hidden_probes(probes, first, end, 0);
    const Ints high = hidden_probes(probes, first, end, 1);
    hn::StoreU(low, IntTag(), &sight.hidden[0][i]);
    hn::StoreU(high, IntTag(), &sight.hidden[1][i]);
    store(lanes.steps, &sight.steps[i]);
    const Mask is_clear = hn::RebindMask(Tag(), hn::Or(low, high) == hn::Zero(IntTag()));
    sight.clear |= facing & std::uint64_t{bits_of(is_clear)} << i;
  }
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
