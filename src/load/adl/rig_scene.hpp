#pragma once

#include "core/motion/script_player.hpp"
#include "load/adl/script.hpp"

namespace animac::adl {

// What each component of a scene stands for in a rig.
class RigScene {
 public:
  // Before the script is solved: it lends the components the rig's own values for their defaults.
  // Throws Error for one that the rig lacks.
  RigScene(Script& script, std::size_t scene, const Rig& rig);

  // Once it is solved.
  std::shared_ptr<const ScriptPlayer> script_player(const Script& script) const;

  struct RigTarget {
    enum class Kind { value, point, navel, bone, camera };

    std::size_t component;
    Kind kind;
    std::vector<ParamId> ids;  // for a place: x, y, z and any more that it sets
  };

 private:
  std::size_t scene_;
  Rig rig_;
  std::vector<RigTarget> targets_;
};

}  // namespace animac::adl
