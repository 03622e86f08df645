#pragma once

#include <vector>

#include "base/realtime.hpp"
#include "rig/param_table.hpp"

namespace animac {

inline constexpr std::size_t max_oscillators = 4096;

// A sine that adds to its targets. Its name, rate, depth and phase are in the rig: the nth
// oscillator has the rig's nth oscillator name.
struct Oscillator {
  std::vector<ParamId> targets;
};

// Runs a rig's oscillators. Their phases accumulate, so turning a rate never jumps.
class OscillatorBank {
 public:
  // `params` outlives the bank.
  OscillatorBank(const ParamTable& params, std::vector<Oscillator> oscillators);

  // Adds each one's swing at this time, which never goes back. One may move another's rate, depth
  // or phase if it comes before it.
  void add_to(Values& values, double time_s) noexcept ANIMAC_NONBLOCKING;

  // Whether one moves the refresh or an oscillator, so that no frame can be skipped in seeking.
  bool bends_time() const noexcept { return bends_time_; }

 private:
  // Cycles are counted from the last change of rate, so that no rounding builds up.
  struct Phase {
    double since_s = 0;
    double cycles_then = 0;
    double rate_hz = 0;

    double cycles_at(double time_s) const noexcept {
      return cycles_then + rate_hz * (time_s - since_s);
    }
  };

  const ParamTable& params_;
  std::vector<Oscillator> oscillators_;
  std::vector<Phase> phases_;
  bool bends_time_ = false;
};

}  // namespace animac
