#pragma once

#include "core/base/maths.hpp"
#include "core/beam/solid.hpp"

namespace animac {

// How squarely a facet's skin faces the eye, at each angle round the bone: swing·cos(angle) + lean.
// Unless the solid is shaped, that is the same all along the facet, even in perspective.
struct Facing {
  // How squarely skin must face the eye to be drawn: a share of its best, and a floor. The last few
  // degrees before the silhouette add almost nothing to a limb's width, and would take a good deal
  // of its light.
  static constexpr float grazing = 0.07F;
  static constexpr float edge_on = 0.01F;
  // With no Z, how fast a facet that turns into view gains its length of line, and its time.
  static constexpr float untrimming = 12;
  static constexpr float unfading = 16;

  float swing;
  float lean;
  float half_arc;    // the near side spans this much each way; pi is all the way round
  float breadth;     // of the near side on the screen, for a radius of 1
  float centre = 0;  // the angle that all of these are measured from; 0 unless the solid is shaped

  static Facing at(ProfilePoint profile_point, const Facet& facet, const Solid& solid,
                   const Lens& lens) noexcept {
    return solid.shaped ? of_shaped(profile_point, facet.heading, solid, lens)
                        : of_plain(facet, solid, lens);
  }

  static Facing of_plain(const Facet& facet, const Solid& solid, const Lens& lens) noexcept {
    return from(facet.heading.along * solid.eye_away, lean_of(facet, solid, lens));
  }

  static float lean_of(const Facet& facet, const Solid& solid, const Lens& lens) noexcept {
    const auto [forward, widening] = facet.heading;
    return lens.convergence * (widening * facet.from.along - forward * facet.from.radius) -
           widening * solid.eye_along;
  }

  static float least_of(float swing, float lean) noexcept {
    return std::max(grazing * (swing + lean), edge_on);
  }

  static float least_of(const Facet& facet, const Solid& solid, const Lens& lens) noexcept {
    return least_of(facet.heading.along * solid.eye_away, lean_of(facet, solid, lens));
  }

  static Facing of_shaped(ProfilePoint profile_point, ProfilePoint heading, const Solid& solid,
                          const Lens& lens) noexcept;

  static Facing from(float swing, float lean) noexcept {
    const float least = least_of(swing, lean);
    if (lean + swing <= least) return {swing, lean, 0, 0};
    if (lean - swing >= least) return {swing, lean, pi, two_pi * lean};
    const float cos = std::clamp((least - lean) / swing, -1.0F, 1.0F);
    const float half_arc = fast_acos(cos);
    return {swing, lean, half_arc, 2 * (swing * std::sqrt(1 - cos * cos) + lean * half_arc)};
  }

  // Skin that shows from both sides. A cylinder then counts for its width on the screen.
  static constexpr Facing see_through() noexcept { return {0, 1 / pi, pi, 2}; }

  // Rises to 1 as the facet turns into view. Edge on, its lines lie on top of each other. With no Z
  // to dim them, they would flash on if each took its usual time.
  float edge_on_fade() const noexcept { return std::min((swing + lean) * unfading, 1.0F); }

  // Lines that are given less time must also be shorter, or the DAC's filter would make them
  // overshoot.
  Facing trimmed_when_edge_on() const noexcept {
    const float share = (swing + lean) * untrimming;
    if (share >= 1 || half_arc == 0) return *this;
    return {swing, lean, share * half_arc, breadth_between(-share * half_arc, share * half_arc),
            centre};
  }

  // For angles within ±pi, where this sine is good to 7e-6.
  float breadth_between(float from, float to) const noexcept {
    const auto sin = [](float a) {
      const float a2 = a * a;
      return a * (0.999979107F - 0.166624002F * a2 +
                  a2 * a2 * (0.00830884427F + a2 * (2.14700537e-06F * a2 - 0.000192630826F)));
    };
    return swing * (sin(to) - sin(from)) + lean * (to - from);
  }
};

}  // namespace animac
