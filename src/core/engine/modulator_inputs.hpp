#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/beam/samples.hpp"
#include "core/engine/sidechain.hpp"

namespace animac {

// The input of each of a rig's modulators, at every sample of a frame. They are delayed by half the
// history, a sixth of a millisecond, so that no frame needs the next one's audio.
class ModulatorInputs {
 public:
  static constexpr double delay_s = FrameAudio::history / 2.0 / tape_rate_hz;

  // `rate_hz` is in samples per second of show time.
  ModulatorInputs(const Rig& rig, double rate_hz);

  // One for each modulator, or empty if there is no audio. Valid until the next call.
  std::span<const float* const> at_samples(const FrameAudio& sound,
                                           const FrameTiming& timing) noexcept;

 private:
  struct Input {
    int number;
    std::vector<float> samples;
  };

  void pick(const FrameAudio& sound, int input) noexcept;

  double stride_;
  std::optional<SincKernel> kernel_;
  std::vector<float> picked_;  // one input, at the tape's rate
  std::vector<Input> inputs_;  // each once, however many modulators share it
  std::vector<const float*> sounds_;
};

}  // namespace animac
