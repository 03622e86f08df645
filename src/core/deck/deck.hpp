#pragma once

#include <atomic>

#include "core/deck/mtc_decoder.hpp"
#include "core/deck/page_cache.hpp"
#include "core/deck/transport.hpp"

namespace animac {

// How long a value takes to pass between the tape and the hands.
inline constexpr double blend_s = 0.1;

struct DeckSetup {
  std::vector<LaneList> reels;
  bool overdubs = false;  // the last of those is the new tape, with NaN in the lanes that it lacks
  TapeRange tape;
  Flicks start = 0;
  Flicks stamp = 0;  // the time code of time 0
  int sound_tracks = 0;
  bool from_input = false;  // the frames come down a line, and someone else has the transport

  bool live = false;       // there are real knobs, which stand wherever they were left
  bool blends_in = false;  // what is armed from the start, since an overdub does there
  bool touch = false;
  std::optional<TapeRange> punch;
  int count_in = 0;  // beats
  Flicks beat = flicks_per_s / 2;

  // How far the hands may count at this time.
  float punch_weight(Flicks time) const noexcept;
};

// Where the tape was during one frame.
struct TapePosition {
  Flicks time = 0;
  double speed = 0;    // 0 if it stood still
  unsigned pass = 0;   // the same for as long as it simply moves on
  int beats_left = 0;  // of the count-in
  bool is_writable() const noexcept { return speed > 0 && beats_left == 0; }
};

// Plays a tape, a frame at a time. It is the audio thread's, unless marked.
class Deck {
 public:
  // [stopped] Serve its spool before the first frame.
  explicit Deck(DeckSetup setup);

  // [any]
  const DeckSetup& setup() const noexcept { return setup_; }
  // [any] Of the frame after this one.
  std::size_t next_reel() const noexcept { return next_reel_; }
  // [any] From a sample's computing to its being heard, and a hand's answer coming back.
  void set_latency(double latency_s) noexcept { latency_ = to_flicks(latency_s); }

  // [any] How far the tape that the hands answer is behind the engine, until the transport is used.
  Flicks delay() const noexcept { return setup_.count_in * setup_.beat + latency_; }

  // [any] For the disk thread to fill: one or the other.
  PageCache& page_cache() noexcept { return page_cache_; }
  const PageCache& page_cache() const noexcept { return page_cache_; }
  Queue<float>& line() noexcept { return line_; }

  Transport& transport() noexcept { return transport_; }
  void step(int frames) noexcept;
  void receive_time_code(int data, bool running, Flicks now) noexcept;

  // [stopped] Backs up to the start of a frame, and says by how much. `refresh_hz` is the engine's,
  // if it keeps its own.
  Flicks cue(std::optional<double> refresh_hz) noexcept;

  // Takes up the frame for this time of the engine's. If the engine is to keep in step with the
  // tape's own frames, this gives that frame's length and count.
  std::optional<FrameSpan> begin_frame(Flicks now, bool keeps_own_refresh) noexcept
      ANIMAC_NONBLOCKING;
  // That frame lasts so long.
  void advance(Flicks length) noexcept ANIMAC_NONBLOCKING;

  std::span<const float> lanes() const noexcept { return lanes_; }  // NaN until a frame has come
  std::size_t reel() const noexcept { return reel_; }
  const TapePosition& current() const noexcept {
    return positions_[frame_count_ % positions_.size()];
  }
  // The one that the hands are answering.
  const TapePosition& heard() const noexcept {
    return positions_[(frame_count_ - lag_) % positions_.size()];
  }

 private:
  struct FrameLocation {
    std::span<const TapeFrame> frames;
    std::size_t index;
    FrameSpan frame_span;
  };

  std::optional<FrameLocation> spot() const noexcept;
  void chase(Flicks now) noexcept;
  void take_step() noexcept;
  void take_from_line() noexcept;
  void show(const FrameLocation& spot, Flicks time) noexcept;
  void look_ahead() noexcept;

  const DeckSetup setup_;
  Transport transport_;
  Values lanes_;
  std::size_t reel_ = 0;
  PageCache page_cache_;
  Queue<float> line_;

  int steps_ = 0;
  bool counting_;
  Flicks length_ = flicks_per_s / 48;  // of the last frame
  std::array<TapePosition, 128> positions_;
  std::size_t frame_count_ = 0;
  std::size_t lag_ = 0;

  MtcDecoder time_code_;
  std::optional<Flicks> code_received_at_;  // when it last ran
  std::optional<Flicks> code_offset_;  // the tape's time less the engine's, if it has just said
  double code_error_s_ = 0;

  std::atomic<Flicks> latency_{0};
  std::atomic<std::size_t> next_reel_{0};
};

}  // namespace animac
