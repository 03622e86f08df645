#pragma once

#include <bitset>
#include <vector>

#include "core/control/control_engine.hpp"
#include "core/engine/engine_ports.hpp"
#include "core/engine/state_migration.hpp"
#include "core/motion/solve/solver_weights.hpp"

namespace animac {

// Mixes taped and live values. Each parameter comes from the tape unless it is armed, and
// crossfades briefly between the two.
class TapeMixer {
 public:
  // `program` and `deck` must outlive this.
  TapeMixer(const Program& program, Deck& deck);

  void migrate_from(const TapeMixer& old, const StateMigration& migration) noexcept;
  void archive(StateArchive& state);

  void arm(ParamId id, bool on) noexcept;
  void arm_limb(std::size_t bone, bool on) noexcept;  // with all its descendants
  bool is_armed(std::size_t bone) const noexcept;     // in any of its parameters
  bool has_armed(ParamId id) const noexcept { return lanes_[lane_of(id)].armed; }
  bool& touch() noexcept { return touch_; }  // whether moving a parameter arms it

  // Returns every armed parameter to the tape, until a controller moves it again.
  void release_armed() noexcept;

  bool keeps_own_refresh() const noexcept;

  // It then plays the deck's other lanes.
  void set_leaving(bool is_leaving) noexcept { is_leaving_ = is_leaving; }

  // `values` comes in as if there were no tape. `controller_values` holds the values before the
  // oscillators and followers. Call after the deck has begun the frame.
  void play(Values& values, const Values& controller_values, ParamOverrides& overrides,
            double step_s) noexcept;

  // After `play`: get the solvers' weights, and then pass back the solved values.
  SolverWeights solver_weights() const noexcept { return {weights_, live_}; }
  void accept(const Values& solved) noexcept;

  // After `play`: which notes' slots the tape has filled, and which the keyboard may use if they
  // are empty. Once the frame is over, pass back its values, and the slots that the keyboard did
  // use.
  std::bitset<max_notes> taped_slots() const noexcept { return taped_slots_; }
  std::bitset<max_notes> open_slots() const noexcept { return open_slots_; }
  void accept_notes(const Values& values, std::bitset<max_notes> played, bool has_started) noexcept;

  // For an overdub: each lane's live value, and its weight in the mix.
  std::span<const float> live() const noexcept { return live_; }
  std::span<const float> weights() const noexcept {
    return std::span(weights_).first(live_.size());
  }

 private:
  struct Lane {
    bool armed = false;
    bool waiting = false;  // for a controller to move it
    bool owned = false;    // by a controller, so its override stops following the tape
    bool follows = false;  // whether its override follows the tape at all
    bool pinned = false;
    bool missing = false;  // from the overdubbed tape, so any change arms it
    float ramp = 0;
    unsigned change_count = 0;  // last seen on its override
  };

  ParamId lane_of(ParamId id) const noexcept;
  void play_notes(Values& values) noexcept;
  void arm_solvers(const ParamOverrides& overrides, float step, float punch) noexcept;
  void follow_tape(ParamId id, float added, bool is_taken, ParamOverrides& overrides) noexcept;

  const Rig& rig_;
  Deck& deck_;
  std::vector<LaneMap> maps_;  // from each reel
  std::size_t reel_ = 0;
  std::vector<Lane> lanes_;  // per parameter. A solver's first lane holds its armed state.
  ParamId first_solver_;
  std::vector<ParamId> played_;  // the lanes that a tape or an overdub affects
  Values taped_, live_, weights_, played_values_;
  bool touch_;
  std::bitset<max_notes> taped_slots_, open_slots_;
  bool is_in_punch_ = true;
  bool is_leaving_ = false;
};

}  // namespace animac
