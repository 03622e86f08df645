#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/flicks.hpp"
#include "core/deck/lanes.hpp"
#include "core/rig/rig.hpp"

namespace animac {

inline constexpr int tape_rate_hz = 48000;
inline constexpr Flicks tape_sample = flicks_per_s / tape_rate_hz;

struct TapeFrame {
  Flicks start = 0;
  std::int64_t count = 0;  // the take's number for it; a tape keeps only the low bits
  std::size_t reel = 0;    // which says whose lanes these are
  Values lanes;

  Flicks period() const noexcept { return to_flicks(1.0 / lanes[param_id("clock.refresh")]); }
};

// A frame as it is played. Where frames are missing, several of these hold one pose.
struct FrameSpan {
  Flicks start = 0;
  Flicks end = 0;
  std::int64_t count = 0;
};

// Of the last frame to start by this time, or else 0. They are in order, and there are some.
std::size_t frame_index(std::span<const TapeFrame> frames, Flicks time) noexcept;

// The one that holds `time`, given its `frame_index`.
FrameSpan frame_span_at(Flicks time, std::span<const TapeFrame> frames, std::size_t index) noexcept;

// Whether one was recorded straight after the other, so that there are poses between them.
bool follows(const TapeFrame& next, const TapeFrame& frame) noexcept;

// Exact at both ends. Angles take the short way, and choices change half way.
float between(const ParamSpec& row, float from, float to, double share) noexcept;

}  // namespace animac
