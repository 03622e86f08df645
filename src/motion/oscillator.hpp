#pragma once

#include <vector>

#include "base/realtime.hpp"
#include "motion/tempo.hpp"
#include "rig/param_table.hpp"

namespace animac {

inline constexpr std::size_t max_oscillators = 4096;

// A wave that adds to its targets. All that can be played about it is in the rig: the nth
// oscillator has the rig's nth oscillator name.
struct Oscillator {
  std::vector<ParamId> targets;  // in the order that its phase spreads along
  std::uint32_t seed = 0;
};

// Runs a rig's oscillators. Their phases accumulate, so turning a rate never jumps.
class OscillatorBank {
 public:
  // `params` outlives the bank.
  OscillatorBank(const ParamTable& params, std::vector<Oscillator> oscillators);

  // Adds each one's swing at this time, which never goes back. One may move another if it comes
  // before it.
  void add_to(Values& values, double time_s, const Bar& bar = {}) noexcept ANIMAC_NONBLOCKING;

  // Has one go on from where one of another bank's has got to.
  void inherit(std::size_t oscillator, const OscillatorBank& old,
               std::size_t old_oscillator) noexcept {
    phases_[oscillator] = old.phases_[old_oscillator];
  }

  // Whether one moves the refresh or an oscillator, so that no frame can be skipped in seeking.
  bool bends_time() const noexcept { return bends_time_; }

 private:
  // Cycles are counted from the last change of rate, so that no rounding builds up.
  struct Phase {
    bool in_beats = false;  // or else `since` and `rate` are in seconds
    double since = 0;
    double cycles_then = 0;
    double rate = 0;
    int leaps = -1;  // the bar's

    double advance(double time_s, const Bar& bar, double rate_hz, double cycle_beats) noexcept;
  };

  const ParamTable& params_;
  std::vector<Oscillator> oscillators_;
  std::vector<Phase> phases_;
  bool bends_time_ = false;
};

}  // namespace animac
