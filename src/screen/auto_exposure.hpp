#pragma once

#include <optional>

#include "screen/glow_map.hpp"

namespace animac {

// Sets the exposure from the lit area, as an operator would set the intensity knob, so it suits
// both a stick figure and a dense skin at any size. It ignores the amount of light, so a fade still
// fades.
class AutoExposure {
 public:
  struct Reading {
    float exposure;    // the ideal one; 0 in the dark
    double elapsed_s;  // since the last reading
  };

  // `peak` is the beam's greatest intensity. With `adapts` the exposure does follow the amount of
  // light, for a display that loses most of it.
  static float exposure_for(const GlowMap& glow, float peak, bool adapts) noexcept;

  // Jumps to the first reading, and follows later ones smoothly.
  void adapt(const Reading& reading) noexcept;
  void reset() noexcept { metered_s_.reset(); }

  float exposure() const noexcept { return exposure_; }

 private:
  float exposure_ = 0;
  std::optional<double> metered_s_;  // time since the first reading
};

}  // namespace animac
