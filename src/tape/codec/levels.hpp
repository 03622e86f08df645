#pragma once

#include <span>
#include <variant>

#include "tape/codec/clock_track.hpp"

namespace animac {

// Encodes a frame's lanes on the tracks after the clock. `samples` starts at the pulse. The closing
// gate is left as it is, which must be 0.
void write_levels(const TapeLayout& layout, std::span<const float> lanes, std::span<float> samples,
                  std::size_t width);

// Decodes them: exactly, unless the samples have been changed. False if they are damaged.
bool read_levels(const TapeLayout& layout, const GateReader& gates, Values& lanes);

enum class LayoutError { damaged, too_few_tracks, unknown_row };

// From a frame's clock word and, after version 1, its directory.
std::variant<TapeLayout, LayoutError> read_layout(const ClockWord& word, const GateReader& gates);

}  // namespace animac
