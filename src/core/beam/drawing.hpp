#pragma once

#include <cstdint>
#include <vector>

#include "core/beam/gate.hpp"
#include "core/beam/stroke.hpp"

namespace animac {

// All times here are in samples from the frame's start.

// The move from one chain to the next: straight through view space, eased.
struct Jump {
  glm::vec3 from, to;
  float start;
  float wait;  // at each end, for Z to close and the beam to settle
  float move;

  float end() const noexcept { return start + move + 2 * wait; }
};

// What a chain draws.
enum class StrokeKind : std::uint8_t { skin, thin_skin, wire, outline, art, raster };

// Whether it is the bone itself, rather than something that the bone carries.
inline bool is_on_bone(StrokeKind kind) noexcept { return kind <= StrokeKind::outline; }

// A run of strokes on one bone, each starting where the last one ended, and the jump to it.
struct Chain {
  const Solid* solid;
  std::uint32_t first, end;
  StrokeKind stroke_kind;
  bool backward;  // the strokes are drawn in reverse
  bool is_gated;  // its strokes are linear, and each is lit only on its near side
  Jump jump;

  std::uint32_t size() const noexcept { return end - first; }
  std::uint32_t nth(std::uint32_t n) const noexcept { return backward ? end - 1 - n : first + n; }
};

// When a stroke is drawn, and how brightly.
struct StrokeTiming {
  float start, duration, level;
};

// A lit interval that starts and ends within strokes. `from` may be the later time.
struct LitInterval {
  float from, to, level;

  LitInterval part(float first, float last) const noexcept {
    return {mix(from, to, first), mix(from, to, last), level};
  }
};

// Everything about a frame but its samples. The chains are in the beam's order. The first one's
// jump straddles the frame's start, and so runs again at its end.
struct Drawing {
  explicit Drawing(std::size_t max_strokes)
      : strokes(max_strokes),
        slots(max_strokes + 8),
        gates(max_strokes),
        chains(max_strokes),
        lit_intervals(max_strokes) {}

  void clear() noexcept {
    strokes.clear();
    chains.clear();
    lit_intervals.clear();
  }

  // Makes a chain of the strokes from index `first` on, if there are any.
  void end_chain(const Solid& solid, std::size_t first, StrokeKind stroke_kind) noexcept {
    const auto end = static_cast<std::uint32_t>(strokes.size());
    if (end > first)
      chains.push_back({&solid, static_cast<std::uint32_t>(first), end, stroke_kind});
  }

  Jump closing_jump(float frame_samples) const noexcept {
    Jump closing = chains[0].jump;
    closing.start += frame_samples;
    return closing;
  }

  Jump jump_after(const Chain& chain, float frame_samples) const noexcept {
    return &chain + 1 == chains.end() ? closing_jump(frame_samples) : (&chain + 1)->jump;
  }

  bool shades_by_speed() const noexcept { return oversampling > 1; }

  Strokes strokes;
  std::vector<StrokeTiming> slots;  // one for each stroke, and a vector more
  std::vector<Gate> gates;          // one for each stroke, but set only for those of helices
  BoundedVector<Chain> chains;
  BoundedVector<LitInterval> lit_intervals;
  bool is_shaded = false;   // its solids have surfaces, and it needs the shade pass
  bool is_painted = false;  // some bone is
  bool has_hops = false;    // short jumps are lit, and take no time of their own
  float haste = 0;          // from 0 to 1, as a crowded frame cuts its jumps to the least
  float spacing = 0;        // of the lines on skin
  float jump_level = 0;
  float oversampling = 1;  // how many of its samples make one of the card's
};

}  // namespace animac
