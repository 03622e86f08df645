#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "core/deck/record_feed.hpp"
#include "core/engine/program.hpp"
#include "platform/message_queue.hpp"
#include "tape/stream/input_sound_buffer.hpp"
#include "tape/stream/reel_recorder.hpp"

namespace animac {

// The program that played in a generation, or null if it is no longer known.
using ProgramLookup = std::function<std::shared_ptr<const Program>(std::uint32_t generation)>;

// Reports that a recording has begun, and warns if it has too many tracks for some editors.
void announce_recording(const RecordingFile& file, MessageQueue& messages);

// Writes one take as it is played: a reel for each rig, and a new one whenever a parameter with no
// lane moves. A piece that is leaving goes in a file beside the reel. Everything throws Error.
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

  void take(const RecordedFrame& recorded, std::span<const float> values,
            std::span<const float> sound);
  void finish();

 private:
  struct PendingFrame {
    RecordedFrame recorded;
    PlayedLanes playing, leaving;  // the second has no program, except in a transition
    int sound_tracks = 0;
    std::vector<float> sound;  // the sidechain audio, if it came with the frame
    std::vector<float> songs;
  };

  // A piece of the show, and when it began on the tape.
  struct PlayedPiece {
    std::string name;
    std::uint32_t generation = 0;
    Flicks begin = 0;
  };

  void follow_pieces(const PendingFrame& frame);
  void write_all();
  void write(PendingFrame frame);
  int tracks_for(const PendingFrame& frame) const noexcept;
  bool fits_reel(const PendingFrame& frame) const;
  bool has_room(const FrameSpan& frame_span) const noexcept;
  void read_sound(const PendingFrame& frame, std::int64_t first, std::span<float> out);
  void mix_sound(const PendingFrame& frame, std::int64_t first, std::span<float> out);
  void start_reel(const PendingFrame& frame, double refresh_hz);
  void close_leaving();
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
  bool has_songs_ = false;  // their tracks stay, once a piece has had one
  std::unique_ptr<ReelRecorder> reel_, leaving_;
  PlayedPiece piece_, leaving_piece_;  // in the last frame
  TransitionState transition_;         // as `leaving_` began
};

}  // namespace animac
