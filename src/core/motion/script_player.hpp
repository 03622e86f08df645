#pragma once

#include "core/rig/rig.hpp"

namespace animac {

// Moves a figure as a script says. It has no memory, so any time can be asked for.
class ScriptPlayer {
 public:
  virtual ~ScriptPlayer() = default;

  // The script's own time, from the show's and the keys'.
  virtual double time_at(double show_s, double keys_s) const noexcept = 0;
  // Sets the values in `led`, before the hands have their say.
  virtual void animate(double time_s, Values& values) const noexcept = 0;
  // Turns the whole figure, as the hands have left it, by way of the values in `carried`.
  virtual void apply_root_motion(double time_s, Values& values) const noexcept = 0;

  std::vector<ParamId> animated, root_motion_ids;
  double length_s = 0;
};

}  // namespace animac
