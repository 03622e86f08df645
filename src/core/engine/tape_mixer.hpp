#pragma once

#include <vector>

#include "core/control/control_engine.hpp"
#include "core/engine/engine_ports.hpp"
#include "core/engine/state_migration.hpp"
#include "core/motion/solve/solver_weights.hpp"

namespace animac {

// Where a tape meets the hands. Each value is the tape's unless it is armed, and passes from one to
// the other in a short blend.
class TapeMixer {
 public:
  // `act` and `deck` outlive the head.
  TapeMixer(const Program& program, Deck& deck);

  void migrate_from(const TapeMixer& old, const StateMigration& migration) noexcept;

  void arm(ParamId id, bool on) noexcept;
  void arm_limb(std::size_t bone, bool on) noexcept;  // with all its descendants
  bool is_armed(std::size_t bone) const noexcept;     // in any of its values
  bool has_armed(ParamId id) const noexcept { return lanes_[lane_of(id)].armed; }
  bool& touch() noexcept { return touch_; }  // whether moving a value arms it

  // Gives every armed value back to the tape, until a hand moves it again.
  void release_armed() noexcept;

  bool keeps_own_refresh() const noexcept;

  // `values` comes in as if there were no tape. `hands` is what they were before the oscillators
  // and followers. Call once the deck has turned.
  void play(Values& values, const Values& controller_values, ParamOverrides& overrides,
            double step_s) noexcept;

  // After that, for the solvers; and then what they have made of the values.
  SolverWeights solver_weights() const noexcept { return {weights_, live_}; }
  void accept(const Values& solved) noexcept;

  // For an overdub: each lane as if there were no tape, and how far that counted.
  std::span<const float> live() const noexcept { return live_; }
  std::span<const float> weights() const noexcept {
    return std::span(weights_).first(live_.size());
  }

 private:
  struct Lane {
    bool armed = false;
    bool waiting = false;  // for a hand to move it
    bool owned = false;    // by the hands, so that its strip no longer follows the tape
    bool follows = false;  // whether its strip does so at all
    bool pinned = false;
    bool missing = false;  // by the tape that is being overdubbed, so that any move arms it
    float ramp = 0;
    unsigned change_count = 0;  // its strip's
  };

  ParamId lane_of(ParamId id) const noexcept;
  void arm_solvers(const ParamOverrides& overrides, float step, float punch) noexcept;
  void follow_tape(ParamId id, float added, bool is_taken, ParamOverrides& overrides) noexcept;

  const Rig& rig_;
  Deck& deck_;
  std::vector<LaneMap> maps_;  // from each reel
  std::size_t reel_ = 0;
  std::vector<Lane> lanes_;  // for every value. A solver's first says whether that is armed.
  ParamId first_solver_;
  std::vector<ParamId> played_;  // the lanes that a tape or an overdub has any part in
  Values taped_, live_, weights_, played_values_;
  bool touch_;
};

}  // namespace animac
