#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "core/base/audio_feed.hpp"
#include "core/deck/frame.hpp"

namespace animac {

// One frame on its way to the disk.
struct RecordedFrame {
  FrameSpan frame_span;          // in the engine's time or, for an overdub, the tape's
  unsigned pass = 0;             // constant through one take, or one layer of an overdub
  std::uint32_t generation = 0;  // of the program whose lanes it has
  bool is_undo = false;          // an undo marker, not a frame
  std::size_t values = 0;        // count of its lanes, and of all that was sent after them
  std::size_t sound = 0;         // count of audio samples since the previous frame
  int own_tracks = 0;            // nonzero if the last of those are this frame's, at tape rate

  // For a plain take of a tape that is playing: where that was, and so its sound.
  std::optional<Flicks> played_time;
  double played_speed = 0;

  // During a transition, the lanes of the piece that is leaving come after its own.
  std::size_t leaving_lanes = 0;
  std::uint32_t leaving_generation = 0;
  TransitionState transition;

  // Last come the pieces' own songs, in stereo at the tape's rate. They are added to the rest of
  // the sound, whose gain slopes across the frame.
  std::size_t songs = 0;
  float gain_from = 1, gain_to = 1;
};

// Carries a recording from the audio thread to the disk thread, with seconds of buffer.
class RecordFeed {
 public:
  struct Setup {
    std::size_t lanes = 0;
    bool on = false;
    bool overdubs = false;
    int sound_tracks = 0;  // of live input
    double sound_rate_hz = 0;
  };

  // [stopped]
  explicit RecordFeed(const Setup& setup);

  // [any]
  const Setup& setup() const noexcept { return setup_; }
  bool is_on() const noexcept { return on_; }
  void set_on(bool on) noexcept;
  unsigned starts() const noexcept { return starts_; }  // how often it has been turned on

  // [audio] `more` is an overdub's weights, or the lanes of a piece that is leaving. If there is no
  // room, the frame is lost and counted.
  void send(RecordedFrame recorded, std::span<const float> lanes = {},
            std::span<const float> more = {}, std::span<const float> songs = {}) noexcept
      ANIMAC_NONBLOCKING;
  void process_audio(const AudioBlock& block) noexcept ANIMAC_NONBLOCKING;
  // [audio] Instead of `process_audio`: the first channels of the sidechain audio for the next
  // frame.
  void push_frame_audio(const AudioBlock& block, std::size_t tracks) noexcept ANIMAC_NONBLOCKING;
  // [audio] The pass that is under way, or none.
  void set_pass(std::optional<unsigned> pass) noexcept { pass_ = pass ? std::int64_t{*pass} : -1; }

  // [disk] Call before popping frames: then, if the pass is over, all its frames are already
  // queued.
  bool is_over(unsigned pass) const noexcept { return pass_ != pass; }
  const RecordedFrame* front() noexcept { return frames_.front(); }
  RecordedFrame pop(std::vector<float>& values, std::vector<float>& sound);
  std::int64_t take_lost() noexcept { return lost_.exchange(0); }

 private:
  void keep(const AudioBlock& block, std::size_t tracks) noexcept;

  const Setup setup_;
  Queue<RecordedFrame> frames_{8192};
  Queue<float> values_;
  Queue<float> sound_;
  std::size_t sound_samples_ = 0;
  int own_tracks_ = 0;
  std::atomic<bool> on_;
  std::atomic<unsigned> starts_{0};
  std::atomic<std::int64_t> pass_{-1};
  std::atomic<std::int64_t> lost_{0};
};

}  // namespace animac
