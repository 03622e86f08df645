#include "core/engine/modulator_inputs.hpp"

namespace animac {

ModulatorInputs::ModulatorInputs(const Rig& rig, double rate_hz) : stride_(tape_rate_hz / rate_hz) {
  if (rig.modulators().empty()) return;
  kernel_.emplace(FrameAudio::history, std::min(1 / stride_, 1.0));
  const double longest_s = 1 / rig.params().spec(param_id("clock.refresh")).limits.min + 1e-4;
  picked_.resize(FrameAudio::history + static_cast<std::size_t>(longest_s * tape_rate_hz));
  const std::size_t room = static_cast<std::size_t>(longest_s * rate_hz) + Samples::slack;
  inputs_.reserve(rig.modulators().size());
  sounds_.reserve(rig.modulators().size());
  for (const Modulator& modulator : rig.modulators()) {
    auto input = std::ranges::find(inputs_, modulator.input, &Input::number);
    if (input == inputs_.end())
      input = inputs_.insert(input, {modulator.input, std::vector<float>(room)});
    sounds_.push_back(input->samples.data());
  }
}

// A missing input is silent. For input 0, a mono source counts as both channels.
void ModulatorInputs::pick(const FrameAudio& sound, int input) noexcept {
  const AudioBlock block{sound.samples, sound.channels, tape_rate_hz, 0};
  const std::size_t left = input > 0 ? input - 1 : 0;
  const std::size_t right = input > 0 || sound.channels == 1 ? left : 1;
  for (std::size_t i = 0; i < block.frames(); ++i)
    picked_[i] = (block.at(i, left) + block.at(i, right)) / 2;
}

std::span<const float* const> ModulatorInputs::at_samples(const FrameAudio& sound,
                                                          const FrameTiming& timing) noexcept {
  if (!kernel_ || sound.channels == 0) return {};
  const SincKernel& kernel = *kernel_;
  // The kernel's last tap is on the latest sample available at each time.
  const double first = 1 - sound.early + timing.first_sample * stride_;
  const auto last = static_cast<int>(sound.samples.size() / sound.channels - FrameAudio::history);
  for (Input& input : inputs_) {
    pick(sound, input.number);
    for (int i = 0; i < static_cast<int>(timing.samples); ++i) {
      const double place = first + i * stride_;
      const int whole = std::min(static_cast<int>(place), last);
      input.samples[i] = kernel.at(&picked_[whole], place - whole);
    }
  }
  return sounds_;
}

}  // namespace animac
