#pragma once

#include <deque>
#include <memory>

#include "core/engine/engine.hpp"
#include "platform/message_queue.hpp"
#include "tape/file/reel_writer.hpp"
#include "tape/stream/input_sound_buffer.hpp"

namespace animac {

// Tells that a tape has been begun, and warns if it is too wide for some editors.
void announce_recording(const RecordingFile& file, MessageQueue& messages);

// Writes one take as it is played: a reel for each rig, and another whenever a value moves that has
// no lane. Everything throws Error.
class TakeRecorder {
 public:
  struct Setup {
    std::filesystem::path path;
    bool overwrite = false;
    int take = 0;
    std::optional<Flicks> begin;  // in the show's time, which it keeps; or else it counts from 0
    std::shared_ptr<AudioReader>
        sound;  // at the tape's rate, in the show's time or a played tape's
  };

  // The feed's setup, the engine and the bulletin outlive it.
  TakeRecorder(Setup setup, const RecordFeed::Setup& feed, Engine& engine, MessageQueue& messages);

  void take(const RecordedFrame& recorded, Values lanes, std::span<const float> sound);
  void finish();

 private:
  struct PendingFrame {
    FrameSpan frame_span;
    Values lanes;
    std::shared_ptr<const Program> program;
    int sound_tracks = 0;
    std::vector<float> sound;           // if it has brought its own, as the beam heard it
    std::optional<Flicks> played_time;  // as the mark has them
    double played_speed = 0;
  };

  void write_all();
  void write(PendingFrame frame);
  bool fits_reel(const PendingFrame& frame) const;
  void start_reel(const PendingFrame& frame, double refresh_hz);
  void close_reel();

  Setup setup_;
  const RecordFeed::Setup& feed_;
  Engine& engine_;
  MessageQueue& messages_;
  std::deque<PendingFrame> pending_;  // for their sound
  std::optional<InputSoundBuffer> live_;
  Flicks shift_ = 0;  // the show's time less the tape's
  int reels_ = 0;
  int sound_tracks_ = 0;  // of this reel
  Flicks reel_begin_ = 0;
  std::shared_ptr<const Program> program_;
  std::unique_ptr<ReelWriter> reel_;
  LaneMap to_reel_;
  std::vector<ParamValue> untaped_;  // the values that it has no lane for, at their defaults
};

}  // namespace animac
