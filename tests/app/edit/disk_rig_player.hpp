#pragma once

#include "app/files/disk.hpp"
#include "core/motion/rig_player.hpp"
#include "support/process.hpp"

namespace animac::test {

// For rigs that a command has written or will read.
struct DiskRigPlayer : RigPlayer {
  explicit DiskRigPlayer(const std::string& rig, std::vector<std::string> settings = {})
      : RigPlayer(rig, std::move(settings), disk()) {}
};

}  // namespace animac::test
