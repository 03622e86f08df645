#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/beam/samples.hpp"
#include "core/engine/sidechain.hpp"

namespace animac {

// Each of a rig's modulators' inputs, at every sample of a frame. They are half of the history
// late, a sixth of a millisecond, so that no frame needs the sound of the next.
class ModulatorInputs {
 public:
  static constexpr double delay_s = FrameAudio::history / 2.0 / tape_rate_hz;

  // `rate_hz` is of samples in a second of the show.
  ModulatorInputs(const Rig& rig, double rate_hz);

  // One for each modulator, or none at all if there is no sound. Valid until the next call.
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
