#pragma once

#include <cstdint>

#include "core/base/bounded_vector.hpp"
#include "core/base/maths.hpp"
#include "core/beam/solid.hpp"

namespace animac {

// A cubic in w, which runs from -1 to 1 during a stroke.
struct Cubic {
  float c0, c1, c2, c3;

  static constexpr Cubic line(float from, float to) noexcept {
    return {(from + to) / 2, (to - from) / 2, 0, 0};
  }

  // Starts and ends at these fractions of its mean speed.
  static constexpr Cubic eased(float from, float to, float first_speed = 0,
                               float last_speed = 0) noexcept {
    const float half = (to - from) / 2;
    const float c2 = half * (last_speed - first_speed) / 4;
    const float c3 = half * ((first_speed + last_speed) / 4 - 0.5F);
    return {from + half - c2, half - c3, c2, c3};
  }

  // Passes `via` half way. With a `dwell` of 1 it is slow there and fast at both ends.
  static constexpr Cubic through(float from, float via, float to, float dwell) noexcept {
    const float half = (to - from) / 2;
    return {via, half * (1 - dwell), from + half - via, half * dwell};
  }

  constexpr float at(float w) const noexcept { return c0 + w * (c1 + w * (c2 + w * c3)); }
  // The half that is centred on `w`, stretched over a whole stroke.
  constexpr Cubic half(float w) const noexcept {
    return {at(w), (c1 + w * (2 * c2 + 3 * w * c3)) / 2, (c2 + 3 * w * c3) / 4, c3 / 8};
  }
  constexpr Cubic operator*(float k) const noexcept { return {c0 * k, c1 * k, c2 * k, c3 * k}; }
};

// How a stroke on a mesh is shaded.
struct MeshLook {
  float dimming;
  std::uint16_t limb;  // whose colour and modulation it takes: 0 for its own bone, or 1 + a bind
  bool is_outline;
};

// One movement of the beam over a bone.
struct Stroke {
  Cubic along, radius, angle;
  float area;         // on the screen, which sets its share of the frame's time
  float min_samples;  // any quicker, and the DAC's filter would bend it
  MeshLook look;

  ProfilePoint profile_point(float w) const noexcept { return {along.at(w), radius.at(w)}; }

  Stroke half(float w) const noexcept {
    return {along.half(w), radius.half(w), angle.half(w), area / 2, min_samples / 2, look};
  }

  // Where it is in view space.
  glm::vec3 point(float w, const Solid& solid) const noexcept {
    return solid.point(profile_point(w), angle.at(w));
  }
};

using Strokes = BoundedVector<Stroke>;

inline constexpr float usual_short_sweep = 0.012F;

// The least time for a sweep from rest to rest. Its harmonics must stay below half the sample
// rate, and the wider the sweep, the more of them are big enough to see. One that is shorter
// than `short_sweep` on the screen gets time in proportion to its length.
inline float min_samples_to_sweep(float angle, float screen_radius,
                                  float short_sweep = usual_short_sweep) noexcept {
  const float sweep = std::abs(angle);
  return (1.6F + sweep * (0.5F + std::sqrt(screen_radius))) *
         std::min(sweep * screen_radius * (1 / short_sweep), 1.0F);
}

}  // namespace animac
