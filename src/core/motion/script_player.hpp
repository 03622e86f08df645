#pragma once

#include "core/rig/rig.hpp"

namespace animac {

// Animates a figure from a script. It is stateless, so any time can be evaluated.
class ScriptPlayer {
 public:
  virtual ~ScriptPlayer() = default;

  // The script's time, given the show's time and the keys' time.
  virtual double time_at(double show_s, double keys_s) const noexcept = 0;
  // Sets the parameters in `animated`, before controller overrides.
  virtual void animate(double time_s, Values& values) const noexcept = 0;
  // Rotates the whole figure after controller overrides, through the parameters in
  // `root_motion_ids`.
  virtual void apply_root_motion(double time_s, Values& values) const noexcept = 0;

  std::vector<ParamId> animated, root_motion_ids;
  double length_s = 0;
};

}  // namespace animac
