#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/flicks.hpp"
#include "rig/rig.hpp"

namespace animac {

inline constexpr int tape_rate_hz = 48000;
inline constexpr Flicks tape_sample = flicks_per_s / tape_rate_hz;

// A lane is one value through time. A tape has the rig's rows and each bone's, numbered as a
// ParamTable numbers them. Oscillators and followers need none: their work is in the others.
constexpr std::size_t lane_count(std::size_t bones) noexcept {
  return spec::rig_rows.size() + bones * spec::bone_rows.size();
}

constexpr const ParamSpec& lane_spec(std::size_t lane) noexcept {
  if (lane < spec::rig_rows.size()) return spec::rig_rows[lane];
  return spec::bone_rows[(lane - spec::rig_rows.size()) % spec::bone_rows.size()];
}

struct TapeFrame {
  Flicks start = 0;
  std::int64_t count = 0;  // the take's number for it; a tape keeps only the low bits
  std::size_t reel = 0;    // which says whose lanes these are
  Values lanes;            // NaN in one that this tape's version lacks

  Flicks period() const noexcept { return to_flicks(1.0 / lanes[param_id("clock.refresh")]); }
};

// A frame as it is played. Where frames are missing, several of these hold one pose.
struct Tile {
  Flicks start = 0;
  Flicks end = 0;
  std::int64_t count = 0;
};

// Of the last frame to start by this time, or else 0. They are in order, and there are some.
std::size_t frame_index(std::span<const TapeFrame> frames, Flicks time) noexcept;

// The one that holds `time`, given its `frame_index`.
Tile tile_at(Flicks time, std::span<const TapeFrame> frames, std::size_t index) noexcept;

// Whether one was recorded straight after the other, so that there are poses between them.
bool follows(const TapeFrame& next, const TapeFrame& frame) noexcept;

// Exact at both ends. Angles take the short way, and choices change half way.
float between(const ParamSpec& row, float from, float to, double share) noexcept;

// Leads from the lanes of one list of bones to those of another, by name.
class LaneMap {
 public:
  LaneMap(std::span<const std::string> from, std::span<const std::string> to);

  std::optional<std::size_t> source(std::size_t lane) const noexcept;

  // Leaves `absent` in each lane that has no source.
  void copy(std::span<const float> from, std::span<float> to, float absent) const noexcept;

 private:
  std::vector<std::optional<std::size_t>> sources_;  // of each bone
};

}  // namespace animac
