#pragma once

#include <optional>

#include "core/base/transition.hpp"
#include "core/engine/state_migration.hpp"

namespace animac {

// Which piece stays in the picture while another arrives.
enum class Leaving { none, playing, unchanged };

// When a piece that is ready is to begin, and how. The audio thread decides that, so the frame does
// not depend on any other thread.
struct Cue {
  Transition transition;
  ProgramChangeKind change = ProgramChangeKind::next_figure;

  std::optional<double> after_s;  // by itself, so far into the piece that is playing,
  bool on_bar = false;            // at the first bar line from then on
  bool on_fader = false;          // or before that, if the fader moves

  // It is the piece that is leaving, which takes over again if the fader goes back. With `after_s`
  // the transition is run backward at once.
  bool goes_back = false;

  // It begins with this reel of the show's tape, which has the transition too.
  std::optional<std::size_t> reel;
  Leaving taped_leaving = Leaving::none;

  bool operator==(const Cue&) const = default;
};

}  // namespace animac
