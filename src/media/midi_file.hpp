#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/base/midi_sequence.hpp"

namespace animac {

// Reads a Standard MIDI File, bare or in an RMID wrapper. Keeps the channel messages, and clock,
// start, stop, continue and song position. Throws Error if it is not MIDI, is truncated or damaged,
// is longer than `max_text_bytes`, or lasts over 1,000 hours.
MidiSequence read_midi_file(const std::filesystem::path& path);

struct MidiTrack {
  std::string name;
  std::vector<std::string> texts;
  MidiSequence sequence;
};

// Passes the tracks to `take` one at a time, with the fraction done, so it can read files too long
// to play. All are timed by the first track's tempo. Returns false, with no calls, unless it is a
// bare file of format 0 or 1. Throws Error as above.
bool read_midi_tracks(const std::filesystem::path& path,
                      const std::function<void(const MidiTrack&, double)>& take);

}  // namespace animac
