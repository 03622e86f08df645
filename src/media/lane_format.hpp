#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/base/text.hpp"

namespace animac {

// What lanes can be taken out as, and brought back from.
enum class LaneForm { csv, midi, wav };

inline std::string file_ending(const std::string& name) {
  return lower_case(std::filesystem::path(name).extension().string());
}

inline std::optional<LaneForm> lane_form_of(const std::string& name) {
  const std::string ending = file_ending(name);
  if (name == "-" || ending == ".csv") return LaneForm::csv;
  if (ending == ".mid" || ending == ".midi") return LaneForm::midi;
  if (ending == ".wav") return LaneForm::wav;
  return std::nullopt;
}

}  // namespace animac
