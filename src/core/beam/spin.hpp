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

  // One chain: a helix over the caps and the side, in strokes of at most a turn.
  void add_helix(const Solid& solid, const DrawStyle& style, float spacing,
                 Drawing& drawing) const noexcept;

  // Once time is allocated, sets each stroke's angle from its time in the frame.
  static void apply_fixed_spin(Drawing& drawing, const DrawStyle& style,
                               float frame_samples) noexcept;

  // Sets a chain's level to 0, and adds a lit interval for each visible part of it.
  void light(const Chain& chain, Visibility& visibility, Hide hide, Drawing& drawing) noexcept;

 private:
  void add_near_side(const Solid& solid, const Stroke& stroke, const LitInterval& all,
                     Hide hide) noexcept;

  const ViewScene& scene_;
  BoundedVector<Arc> arcs_;
  BoundedVector<LitInterval> arc_intervals_;  // when each arc is drawn
};

}  // namespace animac
