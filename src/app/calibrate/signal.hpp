#pragma once

#include <array>
#include <atomic>
#include <vector>

#include "app/calibrate/patterns.hpp"
#include "core/base/audio_source.hpp"
#include "core/base/triple_buffer.hpp"
#include "core/scope/output.hpp"

namespace animac {

// Plays test patterns through the same output stage as a figure. It begins and ends with the dark
// border.
class CalibrationSignal final : public AudioSource {
 public:
  // [stopped]
  explicit CalibrationSignal(const OutputSetup& setup);

  // [control] Takes effect at the next frame.
  void show(TestPattern pattern, const ScopeProfile& profile) noexcept;

  // [any] Blanks the beam permanently, and keeps it moving. Stop the stream once this returns true.
  bool darken() noexcept;

  // [any]
  int channels() const noexcept override { return channels_; }

  // [audio]
  void process(std::span<float> out) noexcept ANIMAC_NONBLOCKING override;

 private:
  struct Frame {
    std::vector<float> x, y, z;
  };
  struct Config {
    TestPattern pattern;
    ScopeProfile profile;
  };

  void next_frame() noexcept;

  int channels_;
  std::array<Frame, test_pattern_count> frames_;
  std::vector<float> silence_;  // for depth and sync
  Output output_;
  TestPattern pattern_ = TestPattern::border;
  std::size_t position_ = 0;

  TripleBuffer<Config> config_;
  std::atomic<bool> stopping_{false};
  std::atomic<int> dark_frames_{0};  // frames begun since stopping
};

}  // namespace animac
