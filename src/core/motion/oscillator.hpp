#pragma once

#include <vector>

#include "core/base/realtime.hpp"
#include "core/motion/playhead.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

inline constexpr std::size_t max_oscillators = 4096;

// A wave that adds to its targets. All that can be played about it is in the rig: the nth
// oscillator has the rig's nth oscillator name.
struct Oscillator {
  std::vector<ParamId> targets;  // in the order that its phase spreads along
  std::uint32_t seed = 0;
  std::vector<float> gains;  // one for each target, or none: for a part that is mirrored or scaled
};

// Runs a rig's oscillators. Their phases accumulate, so turning a rate never jumps.
class OscillatorBank {
 public:
  // `params` outlives the bank.
  OscillatorBank(const ParamTable& params, std::vector<Oscillator> oscillators);

  // Adds each one's swing at this time, which never goes back. One may move another if it comes
  // before it.
  void add_to(Values& values, double time_s, const BeatPosition& beat_position = {}) noexcept
      ANIMAC_NONBLOCKING;

  // Has one go on from where one of another bank's has got to.
  void migrate_from(std::size_t oscillator, const OscillatorBank& old,
                    std::size_t old_oscillator) noexcept {
    phases_[oscillator] = old.phases_[old_oscillator];
  }

  // Whether one moves the refresh or an oscillator, so that no frame can be skipped in seeking.
  bool affects_timing() const noexcept { return affects_timing_; }

 private:
  const ParamTable& params_;
  std::vector<Oscillator> oscillators_;
  std::vector<Playhead> phases_;
  bool affects_timing_ = false;
};

}  // namespace animac
