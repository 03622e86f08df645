#pragma once

#include <optional>

#include "screen/glow_map.hpp"

namespace animac {

// Sets the exposure by the area that the light is spread over, as an operator's hand on the
// intensity knob would, so it suits a stick figure and a dense skin at any size. It ignores how
// much light there is: a fade still fades.
class AutoExposure {
 public:
  struct Reading {
    float exposure;    // that would suit; 0 in the dark
    double elapsed_s;  // since the last
  };

  // `peak` is the most light that the beam has had. With `adapts` the exposure does follow the
  // amount of light, for a display that loses most of it.
  static float exposure_for(const GlowMap& glow, float peak, bool adapts) noexcept;

  // At once the first time, and then gently.
  void adapt(const Reading& reading) noexcept;
  void reset() noexcept { metered_s_.reset(); }

  float exposure() const noexcept { return exposure_; }

 private:
  float exposure_ = 0;
  std::optional<double> metered_s_;  // for how long
};

}  // namespace animac
