#pragma once

#include "core/beam/draw_style.hpp"
#include "core/beam/drawing.hpp"
#include "core/beam/visibility.hpp"

namespace animac {

// Draws skin as the 1960s machine did: a vector spins round the ramp, and Z hides what it should
// not show. That is plainer than scanning, but spends half the frame or more in the dark.
class Spinner {
 public:
  // `tableau` outlives the spinner.
  Spinner(const ViewScene& scene, std::size_t max_strokes);

  // One chain: a helix over the caps and the side, in strokes of at most a turn.
  void add_helix(const Solid& solid, const DrawStyle& style, float spacing,
                 Drawing& drawing) const noexcept;

  // Once time is shared out, sets each angle by the frame's clock.
  static void apply_fixed_spin(Drawing& drawing, const DrawStyle& style,
                               float frame_samples) noexcept;

  // Puts a chain's own light out, and adds a flash for each part of it that can be seen.
  void light(const Chain& chain, Visibility& visibility, Hide hide, Drawing& drawing) noexcept;

 private:
  void add_near_side(const Solid& solid, const Stroke& stroke, const LitInterval& all,
                     Hide hide) noexcept;

  const ViewScene& scene_;
  BoundedVector<Arc> arcs_;
  BoundedVector<LitInterval> arc_intervals_;  // when each arc is drawn
};

}  // namespace animac
