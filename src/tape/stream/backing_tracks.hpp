#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/engine/program.hpp"
#include "core/engine/engine_ports.hpp"
#include "load/formats/show_file.hpp"
#include "core/scope/output.hpp"

namespace animac {

// The files that are to play along, as the user typed them.
struct AccompanimentRequest {
  std::optional<std::string> midi_file;
  std::optional<std::string> sound;
};

inline AccompanimentRequest with_show(const AccompanimentRequest& request, const ShowFile& show) {
  return {request.midi_file ? request.midi_file : show.midi_file,
          request.sound ? request.sound : show.sound};
}

// The engine's rate, if its sound goes anywhere. Slowed frames are silent.
inline std::optional<int> heard_at(const OutputSetup& output, bool has_loudspeakers = false) {
  const bool is_heard = output.slow == 1 && (has_loudspeakers || output.routing.carries_sound());
  return is_heard ? std::optional(static_cast<int>(output.rate_hz)) : std::nullopt;
}

// Feeds one engine a MIDI file and a sound file. The sound is read as it goes, so it may be of any
// length, and is followed by silence. Everything throws Error.
class Accompaniment {
 public:
  explicit Accompaniment(const AccompanimentRequest& request);
  ~Accompaniment();
  Accompaniment(const Accompaniment&) = delete;
  Accompaniment& operator=(const Accompaniment&) = delete;

  // [stopped] With the sound itself too, from that time on, if it will be heard.
  Feeds feeds(std::optional<int> heard_at_hz = {}, double start_s = 0);

  // Of the longer file.
  std::optional<double> length_s() const noexcept { return length_s_; }

  // Reads a second ahead. Call it from one thread, at least twice in each second of play.
  void top_up();

 private:
  class Pump;

  std::optional<std::string> sound_path_;
  std::optional<Score> score_;
  std::optional<double> length_s_;
  std::unique_ptr<Pump> listener_, monitor_, taper_;
  std::unique_ptr<SoundFeed> heard_;      // by followers and jacks
  std::unique_ptr<Queue<float>> stereo_;  // by the audience
  std::unique_ptr<EarFeed> taped_;        // by modulators
};

}  // namespace animac
