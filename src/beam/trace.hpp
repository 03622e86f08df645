#pragma once

#include <vector>

#include "beam/drawing.hpp"
#include "beam/samples.hpp"

namespace animac {

// Z falls to nothing between the screen's edge and here.
inline constexpr float dark_edge = 0.998F;

// Turns a drawing into samples. Where the beam is off the screen it is dark, and held at the edge.
class Tracer {
 public:
  // Where the beam is on its bone, at each sample of one chain.
  struct Places {
    float *along, *radius, *angle;
  };

  // Also picks the instruction set, so that the audio thread need not ask the system.
  explicit Tracer(std::size_t most_samples);

  void trace(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
             Samples& samples) noexcept;

 private:
  std::vector<float> along_, radius_, angle_;
};

// The same without vectors, to check it by.
void trace_scalar(const Drawing& drawing, const Lens& lens, const FrameTiming& timing,
                  Samples& samples) noexcept;

}  // namespace animac
