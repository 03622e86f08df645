#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/base/text.hpp"

namespace animac {

// The file formats for exporting and importing lanes.
enum class LaneFormat { csv, midi, wav };

inline std::string file_extension(const std::string& name) {
  return lower_case(std::filesystem::path(name).extension().string());
}

inline std::optional<LaneFormat> lane_format_of(const std::string& name) {
  const std::string ending = file_extension(name);
  if (name == "-" || ending == ".csv") return LaneFormat::csv;
  if (ending == ".mid" || ending == ".midi") return LaneFormat::midi;
  if (ending == ".wav") return LaneFormat::wav;
  return std::nullopt;
}

}  // namespace animac
