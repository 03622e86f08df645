#pragma once

#include <array>
#include <vector>

#include "core/base/audio_feed.hpp"
#include "core/base/state_archive.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

inline constexpr std::size_t max_followers = 64;

// What a follower can take from the voice.
struct NoteSignals {
  double envelope = 0;
  double velocity = 0;
  double octaves = 0;  // above middle C
};

// Follows the sound's level, from 0 to 1, or the voice, and adds to its targets. Its depth and
// times are parameters.
struct Follower {
  std::vector<ParamId> targets;
  int input = 0;      // from 1; 0 is the mean of the first two
  double low_hz = 0;  // its pass band; 0 leaves that end open
  double high_hz = 0;
  bool onsets = false;       // jumps to 1 at each onset, instead of following the level
  std::vector<float> gains;  // as in `Oscillator`
  double NoteSignals::* note_signal = nullptr;  // instead of the sound
};

class FollowerBank {
 public:
  // `params` outlives the bank.
  FollowerBank(const ParamTable& params, std::vector<Follower> followers);

  void process_audio(const AudioBlock& block) noexcept ANIMAC_NONBLOCKING;

  // Also reads the gains and times for the next audio block. `step_s` is since the last call.
  void add_to(Values& values, const NoteSignals& note = {}, double step_s = 0) noexcept
      ANIMAC_NONBLOCKING;

  void migrate_from(std::size_t follower, const FollowerBank& old,
                    std::size_t old_follower) noexcept {
    detectors_[follower] = old.detectors_[old_follower];
  }
  void reset() noexcept { std::ranges::fill(detectors_, Detector{}); }
  void archive(StateArchive& state);

 private:
  // A Butterworth section, as a state-variable filter with trapezoidal integrators.
  struct Filter {
    double band = 0;
    double low = 0;

    struct Outputs {
      double low, high;
    };
    Outputs process(double in, double tuning) noexcept;
  };

  struct Detector {
    std::array<Filter, 4> filters;  // two for each end of the band
    double power = 0;
    double usual_power = 0;
    double since_onset_s = 1;
    bool rising = false;
    int hop_samples = 0;
    double envelope = 0;
    double onset = 0;  // 1 if there has been an onset since the last frame
    double gain = 1;
    double attack_s = 0;
    double release_s = 0;

    void process(const Follower& follower, const AudioBlock& block) noexcept;
    void approach(double goal, double step_s) noexcept;
    void hop(bool onsets, double step_s) noexcept;
  };

  const ParamTable& params_;
  std::vector<Follower> followers_;
  std::vector<Detector> detectors_;
};

}  // namespace animac
