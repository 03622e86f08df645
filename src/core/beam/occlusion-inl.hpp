// Casts the rays of probes, a vector at a time. Like simd-inl.hpp, it has a toggling guard.
#if defined(ANIMAC_BEAM_OCCLUSION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_OCCLUSION_INL
#undef ANIMAC_BEAM_OCCLUSION_INL
#else
#define ANIMAC_BEAM_OCCLUSION_INL
#endif

#include <bit>

#include "core/beam/cone_rays-inl.hpp"
#include "core/beam/mesh/line_point.hpp"
#include "core/beam/skin/march-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

HWY_INLINE Floats measure(const Points& points, const glm::vec3& axis, float origin) {
  return hn::MulAdd(points.z, all(axis.z),
                    hn::MulAdd(points.y, all(axis.y), polynomial(points.x, origin, axis.x)));
}

HWY_INLINE Mask is_within(const ShadowVolume& shadow, const Points& points) {
  const auto outside = [&](std::size_t i) HWY_ATTR {
    return measure(points, {shadow.x[i], shadow.y[i], shadow.z[i]}, shadow.w[i]);
  };
  return Max(Max(Max(outside(0), outside(1)), Max(outside(2), outside(3))),
             Max(outside(4), outside(5))) < 0;
}

// Clears the lanes that an occluder's cones hide, in `Count` vectors from `first`.
template <std::size_t Count, bool HasMany = false>
HWY_INLINE void cast_at_cones(Probes& probes, std::size_t first, const Occluder& occluder) {
  const Solid& solid = *occluder.solid;
  std::array<ConeRay, Count> rays;
  for (std::size_t n = 0; n < Count; ++n) {
    const Points points = load_points(probes, first + n);
    const Floats on_v = measure(points, solid.v, solid.own_origin.z);
    rays[n].along = measure(points, solid.d, solid.own_origin.y);
    rays[n].on_u = measure(points, solid.u, solid.own_origin.x);
    rays[n].on_v_squared = on_v * on_v;
    rays[n].clearance = all(1);
  }
  cast<HasMany>(rays, occluder.cones, solid.eye_away, probes.ray_ends);
  for (std::size_t n = 0; n < Count; ++n)
    probes.lanes_seen[first + n] &= bits_of(rays[n].clearance > 0);
}

// Casts every ray in the occluder's vectors.
static HWY_NOINLINE void occlude_by_cones(Probes& probes, const Occluder& occluder) {
  std::size_t n = occluder.first_vector;
  const std::size_t end = occluder.end_vector;
  if (occluder.cones.size() >= many_cones) {
    for (; n < end; ++n) cast_at_cones<1, true>(probes, n, occluder);
    return;
  }
  for (; n + 3 <= end; n += 3) cast_at_cones<3>(probes, n, occluder);
  if (n + 2 == end) cast_at_cones<2>(probes, n, occluder);
  if (n + 1 == end) cast_at_cones<1>(probes, n, occluder);
}

// The same, for probes that mostly lie outside its shadow volume. This marks the vectors that reach
// into that, and then casts their rays. Neither loop branches on its results, so iterations
// overlap.
static HWY_NOINLINE void occlude_in_shadow(Probes& probes, const Occluder& occluder) {
  for (std::size_t first = occluder.first_vector; first < occluder.end_vector; first += 64) {
    std::uint64_t suspects = 0;
    for (std::size_t n = std::min(first + 64, occluder.end_vector); n-- > first;) {
      suspects *= 2;
      if (probes.lanes_seen[n] == 0) continue;  // as most are, deep in a heap of bones
      const Mask within = is_within(*occluder.shadow, load_points(probes, n));
      suspects += (bits_of(within) & probes.lanes_seen[n]) != 0 ? 1 : 0;
    }
    for (; suspects != 0; suspects &= suspects - 1) {
      const std::size_t n = first + static_cast<std::size_t>(std::countr_zero(suspects));
      occluder.cones.size() >= many_cones ? cast_at_cones<1, true>(probes, n, occluder)
                                          : cast_at_cones<1>(probes, n, occluder);
    }
  }
}

static HWY_NOINLINE void occlude_by_marching(Probes& probes, const Occluder& occluder, float margin,
                                             const Lens lens) {
  Marcher marcher(probes, *occluder.solid, margin, lens);
  for (std::size_t n = occluder.first_vector; n < occluder.end_vector; ++n) {
    const Mask wanted =
        mask_of(probes.lanes_seen[n]) & is_within(*occluder.shadow, load_points(probes, n));
    if (any(wanted)) marcher.cast(n, wanted);
  }
  marcher.finish();
}

// Each ray looks in its own cell of the grid, so these go one by one.
static HWY_NOINLINE void occlude_by_triangles(Probes& probes, std::size_t vectors,
                                              const Lens& lens) {
  for (std::size_t n = 0; n < vectors; ++n) {
    for (unsigned left = probes.lanes_seen[n]; left != 0; left &= left - 1) {
      const auto lane = static_cast<unsigned>(std::countr_zero(left));
      const std::size_t i = n * lane_count + lane;
      const glm::vec3 point = to_screen_space({probes.x[i], probes.y[i], probes.z[i]}, lens);
      if (probes.triangles->hides(point, ray_lift, probes.filter))
        probes.lanes_seen[n] &= ~(1U << lane);
      probes.yield.after(100);
    }
  }
}

static HWY_NOINLINE void occlude_by_screen(Probes& probes, std::size_t vectors, const Lens lens) {
  for (std::size_t n = 0; n < vectors; ++n) {
    const auto [x, y, z] = load_points(probes, n);
    const Floats scale = magnification(lens, z);
    const Floats farthest = Max(Abs(x * scale + lens.pan.x), Abs(y * scale + lens.pan.y));
    probes.lanes_seen[n] &=
        bits_of((farthest <= all(screen_edge)) & (lens.convergence * z < 1 - Lens::nearest));
  }
}

HWY_INLINE void use_all_vectors(std::span<Occluder> occluders, std::size_t vectors) {
  for (Occluder& occluder : occluders) {
    occluder.first_vector = 0;
    occluder.end_vector = vectors;
  }
}

// Clears the lanes that anything hides. The screen and triangles are tried on the first `vectors`,
// and each occluder on its own. `Culls` is for vectors that were not chosen by its shadow volume.
template <bool Culls>
HWY_INLINE void occlude(Probes& probes, std::size_t vectors, const Solid& solid,
                        std::span<const Occluder> occluders, const Lens& lens) {
  if (solid.clipped) occlude_by_screen(probes, vectors, lens);
  for (const Occluder& occluder : occluders) {
    if (occluder.first_vector >= occluder.end_vector) continue;
    if (occluder.solid->shaped) {
      occlude_by_marching(probes, occluder, occluder.solid == &solid ? probes.own_margin : 0, lens);
    } else {
      (Culls ? occlude_in_shadow : occlude_by_cones)(probes, occluder);
    }
    probes.yield.after((occluder.end_vector - occluder.first_vector) *
                       (4 + 2 * occluder.cones.size()));
  }
  if (probes.triangles != nullptr) occlude_by_triangles(probes, vectors, lens);
}

// Puts the first `vectors` of probes in view space, from their places on the bone.
static HWY_NOINLINE void locate_shaped(Probes& probes, std::size_t vectors, const Solid& solid) {
  for (std::size_t n = 0, i = 0; n < vectors; ++n, i += lane_count) {
    Points points;
    shaped_point(solid, load(&probes.along[i]), load(&probes.radius[i]), load(&probes.angle[i]),
                 points.x, points.y, points.z);
    store_points(points, probes, n);
    probes.yield.after(100);
  }
}

HWY_INLINE void locate(Probes& probes, std::size_t vectors, const Solid& solid) {
  if (solid.shaped) return locate_shaped(probes, vectors, solid);
  for (std::size_t n = 0, i = 0; n < vectors; ++n, i += lane_count) {
    Points points;
    skin_point(solid, load(&probes.along[i]), load(&probes.radius[i]), load(&probes.angle[i]),
               points.x, points.y, points.z);
    store_points(points, probes, n);
  }
  probes.yield.after(5 * vectors);
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
