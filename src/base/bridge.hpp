#pragma once

#include <array>
#include <span>

#include "base/queue.hpp"

namespace animac {

// Carries stereo from one audio thread to another whose card has its own clock, and perhaps its own
// rate. It plays a shade faster or slower to keep a steady backlog, and keeps more after a gap.
class Bridge {
 public:
  static constexpr double usual_delay_s = 0.03;

  // [stopped]
  Bridge(double from_hz, double to_hz);

  // [sender] Left, right, left and so on.
  void push(std::span<const float> stereo) noexcept ANIMAC_NONBLOCKING { queue_.push(stereo); }

  // [receiver]
  void pull(std::span<float> stereo) noexcept ANIMAC_NONBLOCKING;

 private:
  using Pair = std::array<float, 2>;

  double from_hz_;
  double to_hz_;
  Queue<float> queue_;
  double delay_s_ = usual_delay_s;
  double excess_s_ = 0;  // of the backlog over that, lately
  bool flowing_ = false;
  std::array<Pair, 4> points_{};
  double place_ = 0;  // between the middle two
};

}  // namespace animac
