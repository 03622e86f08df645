#pragma once

#include <filesystem>

#include "base/score.hpp"

namespace animac {

// Reads a Standard MIDI File, bare or in an RMID wrapper. Its cues are the channel messages, and
// any clock, start, stop, continue or song position. Throws Error if it is not MIDI, is cut short
// or damaged, is longer than `max_text_bytes`, or lasts over 1,000 hours.
Score read_midi_file(const std::filesystem::path& path);

}  // namespace animac
