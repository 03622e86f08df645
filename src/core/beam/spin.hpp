#pragma once

#include "core/beam/drawing.hpp"
#include "core/beam/visibility.hpp"
#include "core/beam/draw_style.hpp"

namespace animac {

// Draws skin as the 1960s machine did: a vector spins round the ramp, and Z hides what it should
// not show. That is plainer than scanning, but spends half the frame or more in the dark.
class Spinner {
 public:
  // `tableau` outlives the spinner.
  Spinner(const Tableau& tableau, std::size_t most_strokes);

  // One chain: a helix over the caps and the side, in strokes of at most a turn.
  void wind(const Solid& solid, const Style& style, float spacing, Drawing& drawing) const noexcept;

  // Once time is shared out, sets each angle by the frame's clock.
  static void turn_by_clock(Drawing& drawing, const Style& style, float frame_samples) noexcept;

  // Puts a chain's own light out, and adds a flash for each part of it that can be seen.
  void light(const Chain& chain, Sight& sight, Hide hide, Drawing& drawing) noexcept;

 private:
  void add_near_side(const Solid& solid, const Stroke& stroke, const Flash& all,
                     Hide hide) noexcept;

  const Tableau& tableau_;
  BoundedVector<Arc> arcs_;
  BoundedVector<Flash> spells_;  // when each arc is drawn
};

}  // namespace animac
