#pragma once

#include "base/maths.hpp"
#include "beam/solid.hpp"

namespace animac {

// How squarely a facet's skin faces the eye, at each angle round the bone: swing·cos(angle) + lean.
// That is the same all along the facet, even in perspective.
struct Facing {
  float swing;
  float lean;
  float half_arc;  // the near side spans this much each way from 0; pi is all the way round
  float breadth;   // of the near side on the screen, for a radius of 1

  static Facing of(const Facet& facet, const Solid& solid, const Lens& lens) noexcept {
    // The last tenth before the silhouette adds half a percent to a limb's width, and would take a
    // good deal of its light.
    constexpr float grazing = 0.1F;
    constexpr float edge_on = 0.01F;

    const auto [forward, widening] = facet.heading;
    const float swing = forward * solid.eye_away;
    const float lean =
        lens.convergence * (widening * facet.from.along - forward * facet.from.radius) -
        widening * solid.eye_along;
    const float least = std::max(grazing * (swing + lean), edge_on);
    if (lean + swing <= least) return {swing, lean, 0, 0};
    if (lean - swing >= least) return {swing, lean, pi, two_pi * lean};
    const float cos = std::clamp((least - lean) / swing, -1.0F, 1.0F);
    const float half_arc = quick_acos(cos);
    return {swing, lean, half_arc, 2 * (swing * std::sqrt(1 - cos * cos) + lean * half_arc)};
  }

  // Skin that shows from both sides. A cylinder then counts for its width on the screen.
  static constexpr Facing see_through() noexcept { return {0, 1 / pi, pi, 2}; }

  // Rises to 1 as the facet turns into view. Edge on, its lines lie on top of each other. With no
  // Z to dim them, they would appear with a flash if each took its usual time.
  float dawn() const noexcept { return std::min((swing + lean) * 16, 1.0F); }

  // Lines that are given less time must also be shorter, or the card's filter would fling them
  // wide.
  Facing trimmed_at_dawn() const noexcept {
    const float share = (swing + lean) * 12;
    if (share >= 1 || half_arc == 0) return *this;
    return {swing, lean, share * half_arc, breadth_between(-share * half_arc, share * half_arc)};
  }

  float breadth_between(float from, float to) const noexcept {
    return swing * (std::sin(to) - std::sin(from)) + lean * (to - from);
  }
};

}  // namespace animac
