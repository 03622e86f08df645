#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "core/base/audio_source.hpp"
#include "core/engine/cv_outputs.hpp"
#include "core/engine/drive_phase.hpp"
#include "core/engine/latched_frame.hpp"
#include "core/engine/program_instance.hpp"
#include "core/engine/sound_outputs.hpp"

namespace animac {

// Computes every sample, for playing, rendering and testing alike. The output depends only on the
// program, the setup, the ports and the events, never on the block size.
class Engine final : public AudioSource {
 public:
  static constexpr double fade_s = 0.02;

  // [stopped] Starts at `start_s`, and fades in from there. Throws UsageError if the rate or the
  // time is out of range.
  Engine(Program program, const OutputSetup& setup, double start_s = 0,
         const EnginePorts& engine_ports = {});

  // [stopped] A queue for one thread's events, in order of time. It has room to set every parameter
  // at once, and lives as long as the engine.
  EventQueue& add_sender();

  // [audio]
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override;

  // [any] These never change.
  int channels() const noexcept override { return setup_.routing.channels(); }
  const OutputSetup& setup() const noexcept { return setup_; }

  // [any] The next sample to be computed, counted from time 0: the time to give a live event.
  std::int64_t now() const noexcept { return published_now_.load(std::memory_order_relaxed); }

  // [audio] Samples until the next frame begins; at 0, the next sample begins it.
  std::int64_t samples_left() const noexcept { return frame_end_ - now_; }

  // [stopped] Draws that frame now instead of in `process`, so that an offline render may wait for
  // videos.
  void begin_frame() noexcept {
    if (now_ == frame_end_) next_frame();
  }

  // [stopped] `process` for one whole frame, in two halves, so that an offline render can draw it
  // on another thread. Latching may run ahead, but every latched frame must be completed, in order,
  // before the next `process`.
  bool can_latch() const noexcept {
    return now_ == frame_end_ && fade_position_ == fade_samples_ && !stopping_;
  }
  void latch(LatchedFrame& latched);
  void complete(const LatchedFrame& latched, const Samples& samples, std::span<float> out) noexcept;

  // [stopped] Fades the sound out so that it ends after so many more samples.
  void end_sound_after(std::int64_t samples) noexcept { sound_.end_after(samples); }

  // [any] Darkens the beam and ends the sound for good. The beam keeps moving. Stop the stream once
  // `is_dark`.
  void fade_out() noexcept { stopping_.store(true, std::memory_order_relaxed); }
  bool is_dark() const noexcept { return dark_.load(std::memory_order_relaxed); }

  // [any but audio] The instance that is playing.
  std::shared_ptr<ProgramInstance> instance();

  // [any but audio] Null unless it is one of the last few generations.
  std::shared_ptr<const Program> program_of(std::uint32_t generation);

  // [any but audio] Plays this program from the next frame on. Replaces any offer not yet taken.
  std::shared_ptr<ProgramInstance> offer(Program program, ProgramChangeKind change);

  // [control] Takes effect at the next frame.
  void set_profile(const ScopeProfile& profile) noexcept;

 private:
  void collect_offer(bool withdraw);
  void take_offer() noexcept;
  void deliver(Event event) noexcept;
  void take_events() noexcept;
  void advance() noexcept;
  void next_frame() noexcept;
  FrameTiming place(const Frame& frame) noexcept;
  void draw_frame() noexcept;
  void publish(const Frame& frame, const FrameTiming& timing) noexcept;
  LiveInputs gather_live_inputs(const Frame& frame, const FrameTiming& timing) noexcept;
  void record(const Frame& frame) noexcept;
  void fade(std::span<float> z) noexcept;

  const OutputSetup setup_;
  const double clock_hz_;  // samples per second of show time, which may be slowed
  Sidechain sidechain_;
  const EnginePorts engine_ports_;
  std::deque<EventQueue> senders_;
  Output output_;
  CvOutputs voltages_;
  SoundOutputs sound_;
  DrivePhase drive_;

  // The audio thread only borrows an instance, so it never frees one, and never takes this lock.
  std::mutex instances_mutex_;
  std::shared_ptr<ProgramInstance> playing_;
  std::shared_ptr<ProgramInstance> next_;
  std::deque<std::shared_ptr<const Program>> programs_;  // of the last few generations
  std::uint32_t generations_ = 0;
  ProgramChangeKind change_ = ProgramChangeKind::edit;  // from `playing_` to `next_`
  std::atomic<ProgramInstance*> offered_{nullptr};
  std::atomic<ProgramInstance*> drawn_{
      nullptr};  // set once the audio thread is done with the previous one
  ProgramInstance* instance_;
  std::uint32_t last_generation_ = 0;  // of the previous instance

  std::int64_t now_ = 0;
  std::int64_t frame_first_ = 0;  // the current frame's first sample
  std::int64_t frame_end_ = 0;    // the next frame's
  double frame_lead_ = 0;         // from the frame's start to its first sample
  std::int64_t fade_samples_;
  std::int64_t fade_position_ = 0;  // 0 is dark
  bool fading_ = false;             // latched per frame, so that a take ends on a fully lit one
  bool idle_ = false;

  std::atomic<std::int64_t> published_now_{0};
  std::atomic<bool> stopping_{false};
  std::atomic<bool> dark_{false};
  TripleBuffer<ScopeProfile> profile_;
};

}  // namespace animac
