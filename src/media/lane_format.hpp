#pragma once

#include <optional>
#include <string>

#include "load/resources/file_names.hpp"

namespace animac {

// The file formats for exporting and importing lanes.
enum class LaneFormat { csv, midi, wav };

inline std::optional<LaneFormat> lane_format_of(const std::string& name) {
  const std::string ending = file_extension(name);
  if (name == "-" || ending == ".csv") return LaneFormat::csv;
  if (ending == ".mid" || ending == ".midi") return LaneFormat::midi;
  if (ending == ".wav") return LaneFormat::wav;
  return std::nullopt;
}

}  // namespace animac
