#pragma once

#include <array>

#include "base/beam_block.hpp"
#include "scope/corrections.hpp"
#include "scope/profile.hpp"

namespace animac {

// Applies a profile to ideal samples. What it gives is finite, but may lie beyond ±1.
class Corrector {
 public:
  static constexpr std::size_t most_samples = 256;

  Corrector(double rate_hz, bool can_blank);

  // The profile is within its limits.
  void set_profile(const ScopeProfile& profile) noexcept;

  // At most `most_samples` at a time. The result is valid until the next call.
  BeamBlock process(const BeamBlock& beam) noexcept;

 private:
  using Run = std::array<float, most_samples>;

  bool z_waits() const noexcept { return z_delay_ > 0 || z_fraction_ > 0 || slew_.limits(); }

  void deflect(std::size_t size) noexcept;
  void light(const float* z, std::size_t size) noexcept;
  void delay_z(std::size_t size) noexcept;
  void drive(std::size_t size) noexcept;

  double rate_hz_;
  bool can_blank_;
  ScopeProfile profile_;
  std::array<float, 4> matrix_{};
  std::size_t others_delay_ = 0;  // samples
  std::size_t z_delay_ = 0;
  float z_fraction_ = 0;

  SlewLimiter slew_;
  CornerGuard corner_guard_;
  DroopCompensator x_droop_, y_droop_, z_droop_;
  DelayLine x_line_, y_line_, z_line_, depth_line_, sync_line_;
  float last_on_time_ = 1;

  Run x_{}, y_{}, z_{};
  Run on_time_{};  // 1 where the beam is where it should be, 0 where it lags
};

}  // namespace animac
