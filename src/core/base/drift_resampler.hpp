#pragma once

#include <array>
#include <span>

#include "core/base/declicker.hpp"
#include "core/base/drift_control.hpp"
#include "core/base/queue.hpp"

namespace animac {

// Carries stereo from one audio thread to another whose card has its own clock, and perhaps its own
// rate. It plays slightly faster or slower to keep a steady backlog, and keeps more after a gap.
// It fades out into a gap, and in again.
class DriftResampler {
 public:
  static constexpr double default_delay_s = 0.03;

  // [stopped]
  DriftResampler(double from_hz, double to_hz);

  // [sender] Interleaved.
  void push(std::span<const float> stereo) noexcept ANIMAC_NONBLOCKING { queue_.push(stereo); }

  // [receiver]
  void pull(std::span<float> stereo) noexcept ANIMAC_NONBLOCKING;
  // [receiver] It has run dry, and faded out.
  bool is_idle() const noexcept { return !flowing_ && !declicker_.is_fading(); }

 private:
  void advance(double step) noexcept;

  double from_hz_;
  double to_hz_;
  Queue<float> queue_;
  DriftControl drift_{default_delay_s, 0.4, 10};
  bool flowing_ = false;
  std::array<StereoSample, 4> points_{};
  double place_ = 0;  // between the middle two points
  Declicker declicker_;
};

}  // namespace animac
