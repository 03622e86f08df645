#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "core/deck/record_feed.hpp"
#include "core/engine/program.hpp"
#include "platform/message_queue.hpp"
#include "tape/file/reel_writer.hpp"
#include "tape/stream/input_sound_buffer.hpp"

namespace animac {

// The program that played in a generation, or null if it is no longer known.
using ProgramLookup = std::function<std::shared_ptr<const Program>(std::uint32_t generation)>;

// Reports that a recording has begun, and warns if it has too many tracks for some editors.
void announce_recording(const RecordingFile& file, MessageQueue& messages);

// Writes one take as it is played: a reel for each rig, and a new one whenever a parameter with no
// lane moves. Everything throws Error.
class TakeRecorder {
 public:
  struct Setup {
    std::filesystem::path path;
    bool overwrite = false;
    int take = 0;
    std::optional<Flicks> begin;  // in show time, which the tape keeps; if unset it starts at 0
    std::shared_ptr<AudioReader>
        sound;  // at the tape's rate, in the show's time or a played tape's
  };

  // `feed` and `messages` must outlive this.
  TakeRecorder(Setup setup, const RecordFeed::Setup& feed, ProgramLookup program_of,
               MessageQueue& messages);

  void take(const RecordedFrame& recorded, Values lanes, std::span<const float> sound);
  void finish();

 private:
  struct PendingFrame {
    FrameSpan frame_span;
    Values lanes;
    std::shared_ptr<const Program> program;
    int sound_tracks = 0;
    std::vector<float> sound;           // the sidechain audio, if it came with the frame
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
  ProgramLookup program_of_;
  MessageQueue& messages_;
  std::deque<PendingFrame> pending_;  // waiting for their sound
  std::optional<InputSoundBuffer> live_;
  Flicks shift_ = 0;  // show time minus tape time
  int reels_ = 0;
  int sound_tracks_ = 0;  // of this reel
  Flicks reel_begin_ = 0;
  std::shared_ptr<const Program> program_;
  std::unique_ptr<ReelWriter> reel_;
  LaneMap to_reel_;
  std::vector<ParamValue> untaped_;  // parameters with no lane on this reel, and their defaults
};

}  // namespace animac
