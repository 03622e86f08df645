#pragma once

#include <atomic>
#include <vector>

#include "app/live/note_clock.hpp"
#include "core/engine/render_ahead.hpp"

namespace animac {

// Keeps a stream going while its processor is stopped. It then repeats one of the processor's own
// dark frames, so the beam keeps moving, voltages hold and the sound is silent.
class PausableOutput final : public AudioSource {
 public:
  // [stopped] `source` is `ahead`, or passes it through. The pointers may be null.
  PausableOutput(RenderAhead& ahead, AudioSource& source, DriftResampler* monitor,
                 NoteClock* note_clock = nullptr);

  // [any] Fades out. Once `is_paused`, neither the processor nor the source is in use.
  void pause() noexcept;
  bool is_paused() const noexcept { return mode_ == Mode::paused; }

  // [control] Only while paused. The rate and the channels must be as they were.
  void resume(AudioSource& source) noexcept;

  int channels() const noexcept override { return static_cast<int>(width_); }
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override;

 private:
  enum class Mode { playing, fading, paused };

  void play(std::span<float> out) noexcept;
  std::size_t fade(std::span<float> out) noexcept;
  std::size_t repeat(std::span<float> out) noexcept;

  RenderAhead& ahead_;
  Processor& processor_;
  AudioSource* source_;
  DriftResampler* const monitor_;
  NoteClock* const note_clock_;
  const std::size_t width_;
  const std::int64_t shortest_frame_;  // in samples
  std::atomic<Mode> mode_{Mode::playing};

  // The audio thread's.
  std::vector<float> buffer_;
  std::span<float> frame_;
  std::size_t position_ = 0;
};

}  // namespace animac
