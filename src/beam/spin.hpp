#pragma once

#include "beam/blanker.hpp"
#include "beam/sight.hpp"
#include "beam/stroke.hpp"
#include "beam/style.hpp"

namespace animac {

// Draws skin as the 1960s machine did: a vector spins round the ramp, and Z hides what it should
// not show. That is plainer than scanning, but spends half the frame or more in the dark.
class Spinner {
 public:
  // `scene` outlives the spinner.
  Spinner(const Scene& scene, std::size_t most_strokes);

  // One chain: a helix over the caps and the side, in strokes of at most a turn.
  void wind(std::size_t bone, const Style& style, float spacing, Strokes& strokes) const noexcept;

  // Once time is shared out, sets each angle by the frame's clock.
  void turn_by_clock(std::span<Stroke> strokes, const Style& style, float frame_samples) const noexcept;

  // Lights what can be seen of a chain.
  void light(std::span<const Stroke> chain, Sight& sight, Hide hide, Blanker& blanker) noexcept;

 private:
  // Where an arc lies in time, and its brightness.
  struct Spell {
    float from, to, level;
  };

  void add_near_side(const Stroke& stroke, Hide hide) noexcept;

  const Scene& scene_;
  BoundedVector<Arc> arcs_;
  BoundedVector<Spell> spells_;
};

}  // namespace animac
