#pragma once

#include <filesystem>

#include "core/base/midi_message.hpp"
#include "media/output_file.hpp"
#include "media/scratch_streams.hpp"

namespace animac {

enum class MidiMeta : std::uint8_t {
  text = 0x01,
  name = 0x03,
  port = 0x21,
  end = 0x2f,
  tempo = 0x51
};

// Writes a format 1 Standard MIDI File atomically, in constant memory. Tracks may be written
// interleaved, each in time order. Every call may throw Error.
class MidiWriter {
 public:
  static constexpr int ticks_per_beat = 960;
  static constexpr int ticks_per_s = 2 * ticks_per_beat;  // track 0 sets 120 beats a minute

  MidiWriter(const std::filesystem::path& path, std::size_t tracks,
             Replace replace = Replace::render);

  // Adds a meta event at the time of that track's last message.
  void add(std::size_t track, MidiMeta kind, std::string_view bytes);
  // Adds a message that has two data bytes.
  void add(std::size_t track, std::int64_t tick, const MidiMessage& message);

  void commit(std::int64_t end_tick);

 private:
  struct TrackState {
    std::int64_t tick = 0;
    std::uint8_t running_status = 0;
  };

  void add(std::size_t track, std::int64_t tick, MidiMeta kind, std::string_view bytes);
  void write_delta_time(std::size_t track, std::int64_t tick);

  OutputFile file_;
  ScratchStreams scratch_;
  std::vector<TrackState> track_states_;
};

}  // namespace animac
