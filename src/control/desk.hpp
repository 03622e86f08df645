#pragma once

#include <array>
#include <vector>

#include "base/realtime.hpp"
#include "control/control.hpp"
#include "control/event.hpp"

namespace animac {

// Where the performer's hands are: takes actions, and lays their smoothed effect over the rig's
// values once a frame.
class Desk {
 public:
  // `rig` outlives the desk.
  Desk(const Rig& rig, const std::vector<Control>& controls);

  // Actions that mean nothing here are ignored. Times never go back.
  void receive(const Action& action, double time_s) noexcept ANIMAC_NONBLOCKING;

  // `values` comes in as the rig's own. `step_s` is the time since the last call.
  void apply(Values& values, double step_s) noexcept ANIMAC_NONBLOCKING;

  bool untouched() const noexcept { return touched_.empty(); }

 private:
  // A number on its way to a goal.
  struct Glide {
    double now = 0;
    double goal = 0;
    double time_constant_s = 0;

    void advance(double step_s) noexcept;
  };

  enum class Hold { rig, taking, held, returning };

  // Every hand on one value: value = (the rig's own, or what replaces it) * factor + offset.
  struct Strip {
    Hold hold = Hold::rig;
    Glide replacement;
    Glide factor{1, 1};
    Glide offset;
    double base = 0;  // the value before the offset, as of the last frame
    unsigned releases = 0;
    bool touched = false;
  };

  struct Wire {
    Control control;
    double added = 0;       // its part of the strip's offset
    unsigned releases = 0;  // the strip's count then: any since has cleared `added`
    int position = -1;      // none yet
    double moved_s = 0;
  };

  void act(const MidiMessage& message, double time_s) noexcept;
  void act(const SetValue& set) noexcept;
  void act(const Nudge& nudge) noexcept;
  void act(const Release& release) noexcept;
  void move(Wire& wire, int position, double time_s) noexcept;
  void replace(ParamId id, double goal, double time_constant_s) noexcept;
  Strip& touch(ParamId id) noexcept;
  double blend(ParamId id, double own, double step_s) noexcept;

  const ParamTable& params_;
  std::array<std::vector<Wire>, 128> wires_;  // by controller number
  std::vector<Strip> strips_;
  std::vector<ParamId> touched_;  // has room for every value
};

}  // namespace animac
