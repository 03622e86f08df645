#pragma once

#include <cmath>

#include "core/base/flicks.hpp"

namespace animac {

// The phase of the wave that drives a slit or a mirror. Changing its rate never makes it jump,
// which would jolt the mechanism.
class DrivePhase {
 public:
  // The phase at a frame's start, from 0 up to 1. The rate applies from then on.
  double turns_at(Flicks time, double rate_hz) noexcept {
    if (rate_hz_ < 0) rate_hz_ = rate_hz;
    double turns = since_turns_ + rate_hz_ * to_seconds(time - since_);
    turns -= std::floor(turns);
    if (rate_hz != rate_hz_) {
      since_ = time;
      since_turns_ = turns;
      rate_hz_ = rate_hz;
    }
    return turns;
  }

  // The clock has jumped by this much, and the phase is not to.
  void shift(Flicks jump) noexcept {
    if (rate_hz_ >= 0) since_ += jump;
  }

 private:
  Flicks since_ = 0;
  double since_turns_ = 0;
  double rate_hz_ = -1;  // until the first frame, whose rate counts from time 0
};

}  // namespace animac
