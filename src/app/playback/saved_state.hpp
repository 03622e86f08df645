#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/control/event.hpp"
#include "core/engine/frame.hpp"
#include "core/engine/program.hpp"

namespace animac {

// The state of a performance, beyond what its flags say. It refers to things by name, so it stays
// valid after the rig is edited.
struct SavedState {
  struct Override {
    std::string path;
    double value = 0;
    bool adds = false;  // adds to keys, a clip or a script instead of replacing them
  };

  // The state that advances with time.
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
  std::vector<std::string> armed;  // bone names
  Clock clock;
};

// An engine is restored in two frames, of which the first is not shown. This returns the program
// for the first. It holds the overrides as a scene, since knobs can take over from a scene, and
// omits solvers that would have to be simulated from the show's start.
Program restore_program(Program program, const SavedState& saved_state);

struct RestoreActions {
  std::vector<Action> first, second;
};

// `program` is the real program, and `now` the engine's frame before those two.
RestoreActions restore_actions(const Program& program, const SavedState& saved_state,
                               const Frame& now);

}  // namespace animac
