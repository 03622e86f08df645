#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "app/tape_tools/lane_stats.hpp"

namespace animac {

inline constexpr const char* legend_chunk = "lane";  // of a WAV file: a line for each legend
inline constexpr int legend_steps = 16383;           // of a 14-bit control change
inline constexpr int legend_low_byte = 32;           // offset from its CC number to its low byte's

// A line of text by which a MIDI or WAV file says what it holds:
//   animac: channel=1 cc=20 low=0 high=360 lane=bone.arm.theta
struct LaneLegend {
  std::map<std::string, double, std::less<>> numbers;
  std::string lane;  // none in the line about the whole file

  // Nothing if it is some other text.
  static std::optional<LaneLegend> parse(std::string_view line);

  // Nothing if it is missing or not within these.
  std::optional<double> number(std::string_view key, double min, double max) const;
};

// The legend for the whole file: its start time, and the refresh if that is constant.
std::string file_legend(const LaneTable& tape, const LaneStats& stats);

// The value that is full scale on a live output.
inline double live_full_scale(const ParamSpec& row) {
  return std::max(-row.travel.min, row.travel.max);
}

}  // namespace animac
