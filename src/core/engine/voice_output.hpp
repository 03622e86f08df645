#pragma once

#include <memory>

#include "core/engine/voice_guard.hpp"
#include "core/voice/synth.hpp"

namespace animac {

// Fills a frame from the voices, a block at a time, so that a note can start at any sample.
class VoiceOutput {
 public:
  static constexpr std::size_t max_samples = 256;

  // A slit or a mirror sets the picture's timing itself, which leaves none for a note.
  static bool suits_display(const Values& values) noexcept;

  explicit VoiceOutput(const OutputSetup& setup);

  void set_profile(const ScopeProfile& profile) noexcept { guard_.set_profile(profile); }

  // After frames that it did not play.
  void reset() noexcept;
  void start_frame(const FigureSource& source, const FrameTiming& timing) noexcept;

  // [control] Before the first frame with two pieces.
  void allow_two_pieces(const OutputSetup& setup);
  // Two pieces with notes of their own sound together, each at its source's level.
  void start_frame(const FigureSource& arriving, const FigureSource& leaving,
                   const FrameTiming& timing) noexcept;

  // The voices have been given an event.
  void mark_event() noexcept { is_planned_ = false; }

  // Fills these samples of the frame, and gives their sound, which is valid until the next call.
  // `leaving` is null unless the frame has two pieces.
  std::span<const StereoSample> process(const VoiceBank& voices, const VoiceBank* leaving,
                                        std::size_t first, std::size_t count) noexcept;
  Samples& samples() noexcept { return frame_; }

 private:
  void begin(const FigureSource& source, const FrameTiming& timing, bool is_dark) noexcept;

  double rate_hz_;
  std::unique_ptr<Synth> synth_, leaving_synth_;
  VoiceSamples leaving_samples_{0};
  float leaving_level_ = 0;  // in the last frame
  bool had_two_ = false;
  VoiceGuard guard_;
  VoiceSamples block_{max_samples};
  VoiceSamples ahead_;
  Samples frame_;
  std::size_t frame_samples_ = 0;
  Yield yield_;  // for this frame
  bool is_planned_ = false;
};

}  // namespace animac
