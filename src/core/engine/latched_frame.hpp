#pragma once

#include <memory>
#include <vector>

#include "core/beam/live_inputs.hpp"
#include "core/beam/samples.hpp"
#include "core/engine/program.hpp"

namespace animac {

// A frame whose values are latched but which has yet to be drawn. Drawing is stateless, so offline
// any thread can do it.
struct LatchedFrame {
  // Copies the audio. The videos' pictures are valid only until the next frame is latched.
  void keep(const LiveInputs& inputs) {
    live = inputs;
    sounds.resize(inputs.sounds.size());
    sound_starts.clear();
    for (std::size_t i = 0; i < sounds.size(); ++i) {
      sounds[i].assign(inputs.sounds[i], inputs.sounds[i] + timing.samples);
      sounds[i].resize(timing.samples + Samples::slack);
      sound_starts.push_back(sounds[i].data());
    }
    live.sounds = sound_starts;
    earlier.assign(inputs.earlier.begin(), inputs.earlier.end());
    live.earlier = earlier;
  }

  std::shared_ptr<const Program> program;
  Values values;
  FrameTiming timing;
  LiveInputs live;
  std::vector<std::vector<float>> sounds;
  std::vector<const float*> sound_starts;
  std::vector<Values> earlier;
  std::vector<float> beside;  // interleaved, with only the audio and CV channels written
};

}  // namespace animac
