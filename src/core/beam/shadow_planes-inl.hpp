// Finds where on its rings a bone needs probes. Like simd-inl.hpp, it has a toggling guard.
#if defined(ANIMAC_BEAM_SHADOW_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMAC_BEAM_SHADOW_PLANES_INL
#undef ANIMAC_BEAM_SHADOW_PLANES_INL
#else
#define ANIMAC_BEAM_SHADOW_PLANES_INL
#endif

#include "core/beam/arithmetic-inl.hpp"
#include "core/beam/probe.hpp"

HWY_BEFORE_NAMESPACE();
namespace animac::HWY_NAMESPACE {

// A shadow's planes, as seen from a bone that is not shaped. A point of its skin is inside one if
// radius · cos(angle - bearing) < room + room_rate · along.
struct ShadowPlanes {
  HWY_INLINE void set(const ShadowVolume& shadow, const Solid& solid) {
    for (std::size_t i = 0; i < ShadowVolume::sides; i += lane_count) {
      const auto on = [&](const glm::vec3& axis) HWY_ATTR {
        return dot(load(&shadow.x[i]), load(&shadow.y[i]), load(&shadow.z[i]), axis);
      };
      const Floats on_u = on(solid.u);
      const Floats on_v = on(solid.v);
      const Floats inward = -1 / Sqrt(on_u * on_u + on_v * on_v + 1e-20F);
      store(angle_of(on_u, on_v), &bearing[i]);
      store(inward * (on(solid.start) + load(&shadow.w[i])), &room[i]);
      store(inward * on(solid.d), &room_rate[i]);
    }
  }

  ShadowVolume::Column bearing, room, room_rate;
};

// Never more than acos(x), by a margin that covers `angle_of`. Over 1 it is negative.
HWY_INLINE Floats under_arc_cosine(Floats x) {
  const Floats bend = select(x > 0, all(pi / 2 - 1), all(1.0F / 6));
  return (pi / 2 - 2e-3F) - x * hn::MulAdd(x * x, bend, all(1));
}

// Narrows an arc of each ring to the part that may be in a shadow. An arc lies beyond each of its
// planes, and any that covers an end of this one is trimmed off.
HWY_INLINE void keep_within(const ShadowPlanes& planes, Floats along, Floats per_radius,
                            Floats& from, Floats& to) {
  for (std::size_t i = 0; i < ShadowVolume::sides; ++i) {
    const Floats room = polynomial(along, planes.room[i], planes.room_rate[i]);
    const Floats beyond = under_arc_cosine(room * per_radius);
    const Floats first = planes.bearing[i] - beyond;
    const Floats last = beyond + planes.bearing[i];
    from = select(first < from, Max(from, last), from);
    to = select(last > to, Min(to, first), to);
  }
}

// From the first probe of a ring to the last, at `density` steps in a unit of view space.
HWY_INLINE Floats steps_round(Floats arc, Floats radius, float density) {
  return Floor(Min(density * Abs(arc * radius), all(most_steps_round))) + 2;
}

}  // namespace animac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
