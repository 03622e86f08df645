#pragma once

#include "core/beam/speed/dimmer.hpp"
#include "core/beam/speed/retimer.hpp"

namespace animac {

// With no Z, time is brightness. A drawing that has tones is traced and shaded above the card's
// sample rate, as if there were a Z. Each of those samples then lasts as long as it is bright.
class SpeedShader {
 public:
  // `dimmer` and `scene` are those that the drawings are planned with, and must outlive this.
  SpeedShader(std::size_t max_samples, const Dimmer& dimmer, const ViewScene& scene);

  // The timing to trace a frame with. It ignores where the frame falls among the card's samples.
  static FrameTiming oversampled(const FrameTiming& frame) noexcept;
  static std::size_t most_oversampled(std::size_t max_samples) noexcept;

  // Where to trace it.
  Samples& traced() noexcept { return traced_; }

  // Fills the frame from that trace, within `reach` of the centre. Returns the share of the frame
  // that its light should take, or 0, having written nothing, if it has none.
  float retime(const Drawing& drawing, const FrameTiming& frame, float reach, Samples& samples,
               Yield yield) noexcept;

 private:
  // Sums over the samples of the chains.
  struct Light {
    float samples = 0;
    Dimmer::Level white{};  // with no shading
    Dimmer::Level shaded{};
    float unlifted = 0;  // undimmed, and with each picture's own shadows
  };

  Light measure(const Drawing& drawing, const FrameTiming& timing) noexcept;
  void share_time(const Drawing& drawing, const FrameTiming& timing, const Light& light) noexcept;
  void keep_shape(const Chain& chain, const Drawing& drawing, const FrameTiming& timing,
                  float level) noexcept;
  void follow_light(std::size_t count, float oversampling, Yield yield) noexcept;

  const Dimmer& dimmer_;
  const ViewScene& scene_;
  Samples traced_;
  std::vector<float> times_;  // of each traced sample; 1 is what the plan gave it
  std::vector<float> steps_;  // from each to the next, on the screen
  Retimer retimer_;
  PacedYield paced_;
};

}  // namespace animac
