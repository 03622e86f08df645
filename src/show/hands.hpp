#pragma once

#include <string>
#include <vector>

#include "control/event.hpp"
#include "rig/rig.hpp"

namespace animac {

// Playing with no controller: one bone is chosen, and each press turns something by a notch. It
// gives the actions to send.
class Hands {
 public:
  enum class Dial { theta, phi, r, yaw, pitch, zoom, refresh };

  explicit Hands(const Rig& rig) : rig_(rig) {}

  std::size_t bone() const noexcept { return bone_; }
  void choose(int steps) noexcept;  // on through the bones, or back, and round the ends

  // Nothing, for a bone's dial in a rig with no bones.
  std::optional<ParamId> target(Dial dial) const noexcept;

  std::vector<Action> turn(Dial dial, float notches) const;
  std::vector<Action> release_bone() const;
  std::vector<Action> release_all() const;

 private:
  const Rig& rig_;
  std::size_t bone_ = 0;
};

}  // namespace animac
