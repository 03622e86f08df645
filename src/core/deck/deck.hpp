#pragma once

#include <atomic>

#include "core/deck/mtc_decoder.hpp"
#include "core/deck/page_cache.hpp"
#include "core/deck/transport.hpp"

namespace animac {

// The crossfade time between a parameter's taped and live values.
inline constexpr double blend_s = 0.1;

struct DeckSetup {
  std::vector<LaneList> reels;  // and then those of any pieces that leave
  bool overdubs = false;        // the last reel is the new tape, with NaN in its missing lanes
  TapeRange tape;
  Flicks start = 0;
  Flicks stamp = 0;  // the time code of time 0
  int sound_tracks = 0;
  bool from_input = false;  // frames arrive on audio inputs; the transport is external

  bool live = false;       // physical knobs are in use, at unknown positions
  bool blends_in = false;  // fade in what starts armed, as an overdub does there
  bool touch = false;
  std::optional<TapeRange> punch;
  int count_in = 0;  // beats
  Flicks beat = flicks_per_s / 2;

  // The greatest weight of the live values at this time.
  float punch_weight(Flicks time) const noexcept;
};

// The tape's position during one frame.
struct TapePosition {
  Flicks time = 0;
  double speed = 0;    // 0 if stopped
  unsigned pass = 0;   // unchanged while it plays on without a jump
  int beats_left = 0;  // of the count-in
  bool is_writable() const noexcept { return speed > 0 && beats_left == 0; }
};

// Plays a tape, a frame at a time. Functions are [audio] unless marked.
class Deck {
 public:
  // How the lanes came to be shown. A pose may be held for ever, but a note may not.
  struct Showing {
    bool is_new = false;   // their frame has just been reached, going forward
    bool is_stale = true;  // the tape has stopped, or has had no frame for a while
    Flicks age = 0;        // since their frame's start
  };

  // [stopped] Serve its page cache before the first frame.
  explicit Deck(DeckSetup setup);

  // [any]
  const DeckSetup& setup() const noexcept { return setup_; }
  // [any] The reel of the next frame.
  std::size_t next_reel() const noexcept { return next_reel_; }
  // [any] The round trip: from computing a sample to receiving the performer's response to it.
  void set_latency(double latency_s) noexcept { latency_ = to_flicks(latency_s); }

  // [any] How far the tape position that the performer responds to lags the engine's time. Holds
  // until the transport is used.
  Flicks delay() const noexcept { return setup_.count_in * setup_.beat + latency_; }

  // [any] The disk thread fills either the page cache or the input queue.
  PageCache& page_cache() noexcept { return page_cache_; }
  const PageCache& page_cache() const noexcept { return page_cache_; }
  Queue<float>& line() noexcept { return line_; }

  Transport& transport() noexcept { return transport_; }
  void step(int frames) noexcept;
  void receive_time_code(int data, bool running, Flicks now) noexcept;

  // [stopped] Moves back to the start of a frame, and returns the distance. `refresh_hz` is the
  // engine's, if it does not follow the tape's.
  Flicks cue(std::optional<double> refresh_hz) noexcept;

  // Loads the frame for this engine time. If the engine should follow the tape's frame timing,
  // returns that frame's span and count.
  std::optional<FrameSpan> begin_frame(Flicks now, bool keeps_own_refresh) noexcept
      ANIMAC_NONBLOCKING;
  // Ends that frame, which lasted `length`.
  void advance(Flicks length) noexcept ANIMAC_NONBLOCKING;

  std::span<const float> lanes() const noexcept { return lanes_; }  // NaN until a frame has arrived
  const Showing& showing() const noexcept { return showing_; }
  std::size_t reel() const noexcept { return reel_; }
  // Null unless the frame is part of a transition.
  const LeavingFrame* leaving() const noexcept { return is_leaving_ ? &leaving_ : nullptr; }
  const TapePosition& current() const noexcept {
    return positions_[frame_count_ % positions_.size()];
  }
  // The position that the performer is responding to: the current one, delayed by the latency.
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
  void blend(std::size_t reel, const Values& from, const Values& to, double share,
             Values& lanes) const noexcept;
  void hold_lanes() noexcept;
  void time_lanes(const TapeFrame& frame, const TapePosition& position) noexcept;
  void look_ahead() noexcept;

  const DeckSetup setup_;
  Transport transport_;
  Values lanes_;
  std::size_t reel_ = 0;
  LeavingFrame leaving_;
  bool is_leaving_ = false;
  Showing showing_;
  std::optional<Flicks> shown_start_;
  PageCache page_cache_;
  Queue<float> line_;

  int steps_ = 0;
  bool counting_;
  Flicks length_ = flicks_per_s / 48;  // of the last frame
  std::array<TapePosition, 128> positions_;
  std::size_t frame_count_ = 0;
  std::size_t lag_ = 0;

  MtcDecoder time_code_;
  std::optional<Flicks> code_received_at_;  // when running code last arrived
  std::optional<Flicks> code_offset_;       // tape time minus engine time, if just received
  double code_error_s_ = 0;

  std::atomic<Flicks> latency_{0};
  std::atomic<std::size_t> next_reel_{0};
};

}  // namespace animac
