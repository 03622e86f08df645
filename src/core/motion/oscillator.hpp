#pragma once

#include <vector>

#include "core/base/realtime.hpp"
#include "core/motion/playhead.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

inline constexpr std::size_t max_oscillators = 4096;

// An LFO that adds to its targets. Its settings are parameters: the nth oscillator uses those of
// the rig's nth oscillator name.
struct Oscillator {
  std::vector<ParamId> targets;  // in the order that `spread` offsets their phase
  std::uint32_t seed = 0;
  std::vector<float> gains;  // one for each target, or none: for a part that is mirrored or scaled
  double bpm = 0;  // if above 0, its rate is that at this tempo, and follows the tempo from there
};

// Runs a rig's oscillators. Their phases accumulate, so changing a rate causes no jump.
class OscillatorBank {
 public:
  // `params` outlives the bank.
  OscillatorBank(const ParamTable& params, std::vector<Oscillator> oscillators);

  // Adds each one's output at this time, which must not decrease. An oscillator may modulate a
  // later one.
  void add_to(Values& values, double time_s, const BeatPosition& beat_position = {}) noexcept
      ANIMAC_NONBLOCKING;

  // Continues an oscillator from the phase of one in another bank.
  void migrate_from(std::size_t oscillator, const OscillatorBank& old,
                    std::size_t old_oscillator) noexcept {
    phases_[oscillator] = old.phases_[old_oscillator];
  }

  void reset() noexcept { std::ranges::fill(phases_, Playhead{}); }
  void archive(StateArchive& state);

  // Whether one modulates the refresh or an oscillator's rate, so that a seek may skip no frame.
  bool affects_timing() const noexcept { return affects_timing_; }

 private:
  const ParamTable& params_;
  std::vector<Oscillator> oscillators_;
  std::vector<Playhead> phases_;
  bool affects_timing_ = false;
};

}  // namespace animac
