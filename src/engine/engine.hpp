#pragma once

#include <atomic>
#include <cstdint>
#include <deque>

#include "base/audio_source.hpp"
#include "base/snapshot.hpp"
#include "beam/beam.hpp"
#include "engine/animator.hpp"
#include "scope/output.hpp"

namespace animac {

// Computes every sample, for playing, rendering and testing alike. What comes out depends on the
// act, the setup and the events alone, never on the size of the blocks.
class Engine final : public AudioSource {
 public:
  static constexpr double fade_s = 0.02;

  // [stopped] Starts at `start_s`, and fades in from there. Throws UsageError if the rate or the
  // time is out of range.
  Engine(Act act, const OutputSetup& setup, double start_s = 0);

  // [stopped] A queue for one thread's events, in order of time. It has room to set every value
  // at once, and lives as long as the engine.
  EventQueue& add_sender();

  // [audio]
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override;

  // [any] These never change.
  int channels() const noexcept override { return setup_.routing.channels(); }
  const Act& act() const noexcept { return act_; }
  const OutputSetup& setup() const noexcept { return setup_; }

  // [any] The next sample to be computed, counted from time 0: the time to give a live event.
  std::int64_t now() const noexcept { return published_now_.load(std::memory_order_relaxed); }

  // [any] Darkens the beam for good, and keeps it moving. Stop the stream once `is_dark`.
  void fade_out() noexcept { stopping_.store(true, std::memory_order_relaxed); }
  bool is_dark() const noexcept { return dark_.load(std::memory_order_relaxed); }

  // [control] The frame being drawn. Valid until the next call.
  const Frame& watch() noexcept { return watched_.latest(); }

  // [control] Takes effect at the next frame.
  void set_profile(const ScopeProfile& profile) noexcept;

 private:
  void take_events() noexcept;
  void next_frame() noexcept;
  void draw_frame() noexcept;
  void fade(std::span<float> z) noexcept;

  const Act act_;
  const OutputSetup setup_;
  std::deque<EventQueue> senders_;
  Animator animator_;
  Beam beam_;
  Output output_;

  std::int64_t now_ = 0;
  std::int64_t frame_first_ = 0;  // the current frame's first sample
  std::int64_t frame_end_ = 0;    // the next frame's
  std::int64_t fade_samples_;
  std::int64_t fade_position_ = 0;  // 0 is dark
  bool idle_ = false;

  std::atomic<std::int64_t> published_now_{0};
  std::atomic<bool> stopping_{false};
  std::atomic<bool> dark_{false};
  Snapshot<Frame> watched_;
  Snapshot<ScopeProfile> profile_;
};

}  // namespace animac
