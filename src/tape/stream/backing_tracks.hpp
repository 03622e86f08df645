#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/engine/engine_ports.hpp"
#include "core/engine/program.hpp"
#include "core/scope/output.hpp"
#include "load/formats/show_file.hpp"

namespace animac {

// The backing files, as the user typed them.
struct BackingRequest {
  std::optional<std::string> midi_file;
  std::optional<std::string> sound;
};

inline BackingRequest with_show(const BackingRequest& request, const ShowFile& show) {
  return {request.midi_file ? request.midi_file : show.midi_file,
          request.sound ? request.sound : show.sound};
}

// The engine's rate, if its sound is routed to any output. Slowed frames are silent.
inline std::optional<int> sound_output_rate(const OutputSetup& output, bool has_monitor = false) {
  const bool is_heard = output.slow == 1 && (has_monitor || output.routing.carries_sound());
  return is_heard ? std::optional(static_cast<int>(output.rate_hz)) : std::nullopt;
}

// Feeds one engine a MIDI file and a sound file. The sound is streamed, so it may be of any length,
// and is followed by silence. Everything throws Error.
class BackingTracks {
 public:
  explicit BackingTracks(const BackingRequest& request);
  ~BackingTracks();
  BackingTracks(const BackingTracks&) = delete;
  BackingTracks& operator=(const BackingTracks&) = delete;

  // [stopped] With a rate, the ports also carry the sound for playback, from `start_s` on.
  EnginePorts engine_ports(std::optional<int> playback_rate_hz = {}, double start_s = 0);

  // The length of the longer file.
  std::optional<double> length_s() const noexcept { return length_s_; }

  // Reads a second ahead. Call it from one thread, at least twice in each second of play.
  void prefetch();

 private:
  class Prefetcher;

  std::optional<std::string> sound_path_;
  std::optional<MidiSequence> score_;
  std::optional<double> length_s_;
  std::unique_ptr<Prefetcher> analysis_reader_, monitor_reader_, sidechain_reader_;
  std::unique_ptr<AudioFeed> analysis_feed_;       // for followers and CV inputs
  std::unique_ptr<Queue<float>> stereo_;           // for playback
  std::unique_ptr<SidechainFeed> sidechain_feed_;  // for modulators
};

}  // namespace animac
