#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/control/event.hpp"
#include "core/engine/frame.hpp"
#include "core/engine/program.hpp"

namespace animac {

// Where a performance has got to, beyond what its flags say. It goes by names, so it still holds
// after the rig has been edited.
struct SavedState {
  struct Override {
    std::string path;
    double value = 0;
    bool adds = false;  // to what keys, a clip or a script give, rather than replacing it
  };

  // All that goes on by itself.
  struct Clock {
    double beats = 0;
    bool beats_run = true;
    double key_time = 0;
    bool keys_run = true;
    TapeStatus tape;
    bool recording = false;
  };

  std::vector<Override> overridden;
  Selection selection;
  std::vector<std::string> armed;  // bones
  Clock clock;
};

// An engine is brought to a bookmark in two frames, of which the first is not shown.
//
// This is the act for the first. It has the hands as a scene, since knobs know how to take over
// from one of those, and nothing that would have to be played from the show's start.
Program restore_program(Program program, const SavedState& saved_state);

struct RestoreActions {
  std::vector<Action> first, second;
};

// `act` is the real one, and `now` the engine's frame before these.
RestoreActions restore_actions(const Program& program, const SavedState& saved_state,
                               const Frame& now);

}  // namespace animac
