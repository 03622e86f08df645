#pragma once

#include <memory>
#include <optional>
#include <string>

#include "engine/act.hpp"
#include "engine/feeds.hpp"
#include "formats/show_file.hpp"
#include "scope/output.hpp"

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

// Feeds one engine a MIDI file and a sound file. The sound is read as it goes, so it may be of any
// length, and is followed by silence. Everything throws Error.
class Accompaniment {
 public:
  explicit Accompaniment(const AccompanimentRequest& request);
  ~Accompaniment();
  Accompaniment(const Accompaniment&) = delete;
  Accompaniment& operator=(const Accompaniment&) = delete;

  // [stopped] With the sound itself too, from that time on, if the routing has a channel for it.
  Feeds feeds(const OutputSetup& output = {}, double start_s = 0);

  // Of the longer file.
  std::optional<double> length_s() const;

  // Reads a second ahead. Call it from one thread, at least twice in each second of play.
  void top_up();

 private:
  class Listener;
  class Monitor;

  std::optional<std::string> sound_path_;
  std::optional<Score> score_;
  std::unique_ptr<Listener> listener_;
  std::unique_ptr<Monitor> monitor_;
};

// The values in the frame that holds that time.
Values values_at(const Act& act, const AccompanimentRequest& request, double time_s);

}  // namespace animac
