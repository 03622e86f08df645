// What the effects that share the cycle among copies have in common.
#pragma once

#include "core/beam/effects/pass.hpp"

namespace animac::effects {

inline constexpr float most_copies = 64;
inline constexpr float least_copy_samples = 16;

// How many parts of `least` samples fit. It is a whole number, but for a short ramp to the next.
inline float parts_that_fit(const Pass& pass, float least) noexcept {
  const float parts = pass.timing.length / least;
  return std::floor(parts) + saturate(10 * (parts - std::floor(parts)) - 9);
}

// Copies are drawn on while the amount is still small, and the rest of its travel moves them apart.
inline float drawn_on(float amount) noexcept { return saturate(4 * amount); }

// How far the pieces of a drawing with this many run past the ends of their loops, so that the
// fades at the two ends add up to an unbroken line.
inline float overlap_for(const Pass& pass, float pieces) noexcept {
  static_assert(Splicer::fade_samples / 2 <= Splicer::most_overlap);
  return pass.can_blank ? Splicer::fade_samples / 2 * saturate(pieces - 1) : 0;
}

// The samples that are left for drawing, after typical jumps between this many pieces.
inline float samples_between_jumps(const Pass& pass, float pieces) noexcept {
  const float jumps = (pass.can_blank ? 10.0F : 2.5F) * pieces * saturate(pieces - 1);
  return std::max(pass.timing.length - jumps, 0.6F * pass.timing.length);
}

// This share of a loop, from its start. A small share grows from the end of the piece before.
inline Splicer::Piece start_of(Splicer::Loop loop, float share, float overlap) noexcept {
  return {.loop = loop,
          .from = -overlap,
          .to = share * (loop.length + 2 * overlap) - overlap,
          .duration = share,
          .presence = smoothstep(5 * share)};
}

// The timing for each of this many copies.
inline FrameTiming copy_timing(const Pass& pass, float copies) noexcept {
  return pass.part(samples_between_jumps(pass, copies) / copies);
}

// Repeats the drawing of `size` samples, at `place(0)`, `place(1)` and so on. A fraction of a copy
// is the start of one.
bool play_copies(const Pass& pass, std::size_t size, float copies, const auto& place) noexcept {
  Splicer& splicer = pass.workspace.splicer;
  splicer.clear(pass.live.yield);
  const Splicer::Loop loop = splicer.store(pass.samples, size);
  for (int copy = 0; static_cast<float>(copy) < copies; ++copy) {
    Splicer::Piece piece =
        start_of(loop, saturate(copies - static_cast<float>(copy)), overlap_for(pass, copies));
    piece.placement = place(copy);
    splicer.add(piece);
  }
  return splicer.play(pass.timing, 0.5F, pass.samples);
}

}  // namespace animac::effects
