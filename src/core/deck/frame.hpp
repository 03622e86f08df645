#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/flicks.hpp"
#include "core/base/transition.hpp"
#include "core/deck/lanes.hpp"
#include "core/rig/rig.hpp"

namespace animac {

inline constexpr int tape_rate_hz = 48000;
inline constexpr Flicks tape_sample = flicks_per_s / tape_rate_hz;

// The other piece of a frame that was recorded during a transition.
struct LeavingFrame {
  std::size_t reel = 0;  // numbered after the tape's own
  Values lanes;
  TransitionState transition;
};

struct TapeFrame {
  Flicks start = 0;
  std::int64_t count = 0;  // its number in the take; a tape keeps only the low bits
  std::size_t reel = 0;    // determines the lane list
  Values lanes;
  std::optional<LeavingFrame> leaving;

  Flicks period() const noexcept { return to_flicks(1.0 / lanes[param_id("clock.refresh")]); }
};

// The time span of a frame as it is played. Where frames are missing, several spans hold one pose.
struct FrameSpan {
  Flicks start = 0;
  Flicks end = 0;
  std::int64_t count = 0;
};

// The index of the last frame that starts by `time`, or else 0. `frames` is sorted and not empty.
std::size_t frame_index(std::span<const TapeFrame> frames, Flicks time) noexcept;

// The span that contains `time`, given its `frame_index`.
FrameSpan frame_span_at(Flicks time, std::span<const TapeFrame> frames, std::size_t index) noexcept;

// Whether `next` was recorded straight after `frame`, so that they can be interpolated.
bool follows(const TapeFrame& next, const TapeFrame& frame) noexcept;

// Interpolates, exactly at both ends. Angles take the short way, choices change half way, and
// notes change only at the end.
float between(const ParamSpec& row, float from, float to, double share) noexcept;

}  // namespace animac
