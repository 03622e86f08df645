#pragma once

#include "core/motion/script_player.hpp"
#include "load/adl/script.hpp"

namespace animac::adl {

// Maps each component of a scene to the rig parameters that it animates.
class RigScene {
 public:
  // Call before solving the script: it gives the components the rig's rest values as defaults.
  // Throws Error for a component that the rig lacks.
  RigScene(Script& script, std::size_t scene, const Rig& rig);

  // Call after solving.
  std::shared_ptr<const ScriptPlayer> script_player(const Script& script) const;

  struct RigTarget {
    enum class Kind { value, point, navel, bone, camera };

    std::size_t component;
    Kind kind;
    std::vector<ParamId> ids;  // for a position: x, y, z and any others it sets
  };

 private:
  std::size_t scene_;
  Rig rig_;
  std::vector<RigTarget> targets_;
};

}  // namespace animac::adl
