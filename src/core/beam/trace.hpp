#pragma once

#include <vector>

#include "core/beam/drawing.hpp"
#include "core/beam/samples.hpp"

namespace animac {

// Z falls to nothing between the screen's edge and here.
inline constexpr float dark_edge = 0.998F;

class ShadePass;

// Turns a drawing into samples. Where the beam is off the screen it is dark, and clamped to the
// edge.
class Tracer {
 public:
  // Where the beam is on its bone, at each sample of one chain.
  struct Places {
    float *along, *radius, *angle;
    float *pace, *trust;  // as in ShaderRun, for a shaded frame

    Places from(std::size_t i) const noexcept {
      return {along + i, radius + i, angle + i, pace + i, trust + i};
    }
  };

  // Also picks the instruction set, so that the audio thread need not ask the system.
  explicit Tracer(std::size_t max_samples);

  // Softening the steps of Z is wasted if nothing reads it.
  void set_soft_z(bool is_soft) noexcept { has_soft_z_ = is_soft; }

  // A shaded drawing needs a shade pass. Effects crop the picture themselves, afterwards.
  void trace(const Drawing& drawing, const Lens& lens, const FrameTiming& timing, Samples& samples,
             ShadePass* shade_pass = nullptr, bool crops = true, Yield yield = {}) noexcept;

 private:
  std::vector<float> along_, radius_, angle_, pace_, trust_;
  Samples between_;  // traced half a sample later
  bool has_soft_z_ = true;
};

}  // namespace animac
