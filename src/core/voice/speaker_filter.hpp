#pragma once

#include <glm/vec2.hpp>
#include <span>

#include "core/voice/limiter.hpp"

namespace animac {

// Makes X and Y fit for loudspeakers: it removes what is below hearing and above it, and limits the
// rest. Silence in gives exact silence out within 5 ms, with no tail from the filters.
class SpeakerFilter {
 public:
  explicit SpeakerFilter(double rate_hz) noexcept;

  void process(std::span<StereoSample> sound) noexcept;

 private:
  // A state-variable filter with trapezoidal integrators, solved so that few steps wait for others.
  struct Section {
    double damping = 0;
    std::array<double, 3> gains{};
    glm::dvec2 band{0}, low{0};

    struct Outputs {
      glm::dvec2 low, high;
    };
    void tune(double corner, double resonance_damping) noexcept;
    Outputs process(const glm::dvec2& in) noexcept;
  };

  void filter(std::span<StereoSample> sound) noexcept;
  void limit(std::span<StereoSample> sound) noexcept;

  Section high_pass_;
  std::array<Section, 4> low_pass_;
  bool has_ultrasound_;
  // The gain of a lower limiter, smoothed, turns a chord down before the last one need cut a peak.
  Limiter leveller_;
  std::array<double, 2> levelled_{1, 1};
  double levelling_step_;
  Limiter limiter_;
  float gate_step_;
  float gate_ = 0;
};

}  // namespace animac
