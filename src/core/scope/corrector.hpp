#pragma once

#include <array>
#include <vector>

#include "core/base/beam_block.hpp"
#include "core/scope/corrections.hpp"
#include "core/scope/profile.hpp"
#include "core/scope/routing.hpp"

namespace animac {

// Applies a profile to ideal samples. The output is finite, but may lie beyond ±1.
// In its input and output blocks, each colour is that colour's light, not its fraction of Z, and no
// signal that the routing carries is null.
class Corrector {
 public:
  static constexpr std::size_t max_samples = 256;

  // Colours, eyes and the drive are corrected only if the routing carries them.
  Corrector(double rate_hz, const Routing& routing);

  // The profile is within its limits.
  void set_profile(const ScopeProfile& profile) noexcept;

  // At most `max_samples` at a time. The result is valid until the next call.
  BeamBlock process(const BeamBlock& beam) noexcept;

 private:
  using Run = std::array<float, max_samples>;
  using Member = const float* BeamBlock::*;

  // Z, or a colour.
  struct Light {
    Member signal;
    DelayLine line;
    DroopCompensator droop;
    float last_on_time = 1;
    Run run{};
  };

  // X, or one eye's X. All share Y.
  struct XChannel {
    Member signal;
    SlewLimiter slew;
    DroopCompensator droop;
    Run run{};
  };

  // A signal that is delayed so that Z can lead.
  struct WaitCallback {
    Member signal;
    DelayLine line;
  };

  bool z_waits() const noexcept {
    return z_delay_ > 0 || z_fraction_ > 0 || profile_.slew_per_ms > 0;
  }

  void limit_slew(std::size_t size) noexcept;
  void deflect(std::size_t size) noexcept;
  void find_outermost(std::size_t size) noexcept;
  void guard_corners(std::size_t size) noexcept;
  void expose(const float* wanted, std::span<float> run) const noexcept;
  void delay(Light& light, std::size_t size) const noexcept;
  void scale_to_ranges(std::size_t size) noexcept;
  void set_levels(Light& light, std::size_t size) const noexcept;

  double rate_hz_;
  bool can_blank_;
  ScopeProfile profile_;
  std::array<float, 4> matrix_{};
  float farthest_ = 1;  // in the picture's units; the resting track may lie outside the picture
  std::size_t others_delay_ = 0;  // samples
  std::size_t z_delay_ = 0;
  float z_fraction_ = 0;

  std::vector<XChannel> x_channels_;  // X comes first
  std::vector<Light> lights_;
  std::vector<WaitCallback> waiting_;
  CornerGuard corner_guard_;
  DroopCompensator y_droop_;

  Run y_{};
  Run outermost_{};  // of the Xs
  Run on_time_{};    // 1 where the beam is where it should be, 0 where it lags
};

}  // namespace animac
