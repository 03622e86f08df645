#pragma once

#include <cstdint>

#include "base/bounded_vector.hpp"
#include "base/maths.hpp"
#include "beam/solid.hpp"

namespace animac {

// A cubic in w, which runs from -1 to 1 during a stroke.
struct Cubic {
  float c0, c1, c2, c3;

  static constexpr Cubic line(float from, float to) noexcept {
    return {(from + to) / 2, (to - from) / 2, 0, 0};
  }

  // Sets off and arrives at these shares of its mean speed.
  static constexpr Cubic eased(float from, float to, float first_speed = 0,
                               float last_speed = 0) noexcept {
    const float half = (to - from) / 2;
    const float c2 = half * (last_speed - first_speed) / 4;
    const float c3 = half * ((first_speed + last_speed) / 4 - 0.5F);
    return {from + half - c2, half - c3, c2, c3};
  }

  // Passes `via` half way. With a `dwell` of 1 it lingers there and hurries at both ends.
  static constexpr Cubic through(float from, float via, float to, float dwell) noexcept {
    const float half = (to - from) / 2;
    return {via, half * (1 - dwell), from + half - via, half * dwell};
  }

  constexpr float at(float w) const noexcept { return c0 + w * (c1 + w * (c2 + w * c3)); }
  constexpr Cubic reversed() const noexcept { return {c0, -c1, c2, -c3}; }
};

// One movement of the beam. A frame is a list of them, each starting where the last one ended.
struct Stroke {
  enum class Kind : std::uint8_t {
    skin,  // over one bone: the path is along, radius and angle
    jump,  // straight through view space: the path is x, y and depth
  };

  Kind kind;
  bool backward;  // from the bone's end toward its start
  std::uint32_t bone;
  Cubic path[3];

  float area;           // of the screen that it is to light: its claim on the frame's time
  float least_samples;  // any quicker, and the card's filter would bend it
  float hold;           // of a jump: the share of its time that it waits at each end
  float level;          // of Z

  // In samples from the frame's start, once the time is shared out.
  float start;
  float duration;

  Station station(float w) const noexcept { return {path[0].at(w), path[1].at(w)}; }

  // Where it is in view space.
  glm::vec3 point(float w, std::span<const Solid> solids) const noexcept {
    if (kind == Kind::skin) return solids[bone].point(station(w), path[2].at(w));
    return {path[0].at(w), path[1].at(w), path[2].at(w)};
  }
};

// A run of skin strokes is a chain. A jump comes before each chain; its path is filled in last.
class Strokes : public BoundedVector<Stroke> {
 public:
  using BoundedVector::BoundedVector;

  void start_chain() noexcept {
    if (empty() || back().kind != Stroke::Kind::jump) push_back({.kind = Stroke::Kind::jump});
  }
};

// The least time for a sweep from rest to rest. Its harmonics must stay below half the sample
// rate, and the wider the sweep, the more of them are big enough to see.
inline float least_samples_to_sweep(float angle, float screen_radius) noexcept {
  constexpr float unseen = 0.012F;  // aliasing on a sweep this short is lost in the spot
  const float sweep = std::abs(angle);
  return (1.6F + sweep * (0.5F + std::sqrt(screen_radius))) *
         std::min(sweep * screen_radius * (1 / unseen), 1.0F);
}

}  // namespace animac
