#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"
#include "core/beam/visibility.hpp"

namespace animac {

// Draws skin as the 1960s machine did: a vector spins round the bone's axis, and Z blanks the
// hidden parts. That is simpler than scanning, but spends half the frame or more in the dark.
class Spinner {
 public:
  // `scene` must outlive this.
  Spinner(const ViewScene& scene, std::size_t max_strokes);

  // One chain: a helix over the caps and the side, in strokes of a few turns at most.
  void add_helix(const Solid& solid, const DrawStyle& style, float spacing,
                 Drawing& drawing) const noexcept;

  // Once time is allocated, sets each stroke's angle from its time in the frame.
  static void apply_fixed_spin(Drawing& drawing, const DrawStyle& style,
                               float frame_samples) noexcept;

  // Gates a chain, if nothing can hide its near side. Or else sets its level to 0, and adds a lit
  // interval for each visible part of it.
  void light(Chain& chain, Visibility& visibility, const DrawStyle& style,
             Drawing& drawing) noexcept;

 private:
  void add_near_side(const Stroke& stroke, const Gate& gate, const LitInterval& all) noexcept;

  const ViewScene& scene_;
  BoundedVector<Arc> arcs_;
  BoundedVector<LitInterval> arc_intervals_;  // when each arc is drawn
};

}  // namespace animac
