#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/base/midi_sequence.hpp"

namespace animac {

// Reads a Standard MIDI File, bare or in an RMID wrapper. Its cues are the channel messages, and
// any clock, start, stop, continue or song position. Throws Error if it is not MIDI, is cut short
// or damaged, is longer than `max_text_bytes`, or lasts over 1,000 hours.
MidiSequence read_midi_file(const std::filesystem::path& path);

struct MidiTrack {
  std::string name;
  std::vector<std::string> texts;
  MidiSequence sequence;
};

// Gives the tracks one by one, with the share of them that is done, and so reads a file that is too
// long to be played. Each is timed by the first one's tempo. False, having given none, unless it is
// a bare file of format 0 or 1. Throws Error as above.
bool read_midi_tracks(const std::filesystem::path& path,
                      const std::function<void(const MidiTrack&, double)>& take);

}  // namespace animac
