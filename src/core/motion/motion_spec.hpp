#pragma once

#include "core/motion/clips/clip.hpp"
#include "core/motion/script_player.hpp"
#include "core/motion/solve/flock.hpp"
#include "core/motion/solve/spring.hpp"
#include "core/motion/solve/steer.hpp"

namespace animac {

// The keys of an included part. They follow the rig's key time, but keep their own loop.
struct PartKeys {
  Keyframes keys;
  Cycle cycle;
  double speed = 1;
  double lead = 0;  // a time offset, so that copies are out of step
};

// All that animates a figure, besides controllers, oscillators and followers.
struct MotionSpec {
  Keyframes keys;
  std::vector<PartKeys> part_keys;
  std::vector<std::vector<ParamValue>> poses;  // for each blend, what it adds at a weight of 1
  std::vector<Clip> clips;
  std::vector<Steer> steers;
  std::vector<Reach> reaches;
  std::vector<LookAt> looks;
  std::vector<Spring> springs;
  std::vector<Flock> flocks;
  std::shared_ptr<const ScriptPlayer> script_player;
};

// How the rig's own keys repeat.
Cycle cycle_of(const Keyframes& keys, const Values& values) noexcept;

// How long its keys, its clips or its script take to play once, if it has any.
std::optional<double> length_s(const Rig& rig, const MotionSpec& motion);

// The parameters that keys, gaits, clips and a script set, before controller overrides.
std::vector<ParamId> animated_ids(const Rig& rig, const MotionSpec& motion);

// Those, and all that blends and springs may change.
std::vector<ParamId> moved_ids(const Rig& rig, const MotionSpec& motion);

}  // namespace animac
