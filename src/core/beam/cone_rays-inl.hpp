// Casts rays at a solid's cones. Like simd-inl.hpp, it has a toggling guard.
#if defined(ANIMAC_BEAM_CONE_RAYS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_CONE_RAYS_INL
#undef ANIMAC_BEAM_CONE_RAYS_INL
#else
#define ANIMAC_BEAM_CONE_RAYS_INL
#endif

#include "core/beam/arithmetic-inl.hpp"
#include "core/beam/probe.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

// A ray in each lane, from a point in the solid's own axes.
struct ConeRay {
  Floats along, on_u, on_v_squared;

  // Each cone lowers it from 1. It is continuous in the point, and not positive if the ray meets
  // any.
  Floats clearance;
};

inline constexpr std::size_t many_cones = 10;

// Takes the steps of `meets` in ray.cpp, but along the rays that `Cone::Rays` describes, and so
// needs no division. A few vectors at once share the loading of each cone.
// Skipping a cone is quicker only among many, since the branch is hard to predict.
template <bool HasMany = false, std::size_t Count>
HWY_INLINE void cast(std::array<ConeRay, Count>& rays, std::span<const Cone> cones, float eye_away,
                     RayEnds ends) {
  const Floats start = all(ends.start);
  const Floats end = all(ends.end);
  for (const Cone& cone : cones) {
    const Cone::Rays& seen = cone.rays;
    struct Stretch {  // of a ray, that is level with the cone
      Floats enter, leave;
    };
    std::array<Stretch, Count> levels;
    for (std::size_t n = 0; n < Count; ++n) {
      levels[n] = {polynomial(rays[n].along, seen.enter, seen.enter_rate),
                   polynomial(rays[n].along, seen.leave, seen.leave_rate)};
    }
    if (seen.ends != Cone::Ends::entered_and_left) [[unlikely]] {
      for (Stretch& level : levels) {
        level = seen.ends == Cone::Ends::both_entered
                    ? Stretch{Max(level.enter, level.leave), end}
                    : Stretch{start, Min(level.enter, level.leave)};
      }
    }
    for (std::size_t n = 0; n < Count; ++n) {
      ConeRay& ray = rays[n];
      const Floats enter = Max(levels[n].enter, start);
      const Floats leave = Min(levels[n].leave, end);
      if (HasMany && !any(enter <= leave)) continue;
      const Floats radius = polynomial(ray.along, cone.base, cone.slope);
      const Floats deepest = hn::MulAdd(ray.on_u, all(seen.deepest_by_u),
                                        polynomial(ray.along, seen.deepest, seen.deepest_by_along));
      const Floats t = clamp(deepest, enter, leave);
      const Floats on_u = hn::MulAdd(t, all(eye_away), ray.on_u);
      const Floats reach = hn::MulAdd(t, all(seen.growth), radius);
      const Floats outside = hn::NegMulAdd(reach, reach, hn::MulAdd(on_u, on_u, ray.on_v_squared));
      ray.clearance = Min(ray.clearance, Max(outside, enter - leave));
    }
  }
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
