#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/control/control.hpp"
#include "core/control/scenes.hpp"
#include "core/deck/asset_digest.hpp"
#include "core/deck/provenance.hpp"
#include "core/engine/automation.hpp"
#include "core/engine/video_feed.hpp"
#include "core/motion/follower.hpp"
#include "core/motion/motion_spec.hpp"
#include "core/motion/oscillator.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// A rig with its modulation, controls and animation.
struct Program {
  Rig rig;
  std::vector<Oscillator> oscillators;
  std::vector<Control> controls;
  std::vector<Follower> followers;
  std::vector<Scene> scenes;
  MotionSpec motion;
  std::vector<std::shared_ptr<VideoFeed>> videos;  // as the rig's artwork numbers them
  std::vector<AutomationLink> automation;          // for `EnginePorts::automation`

  // The character that each bone wears, or null. It is empty if none does.
  std::vector<std::shared_ptr<const Character>> characters;

  // Stored on a tape.
  std::string name;
  std::string source;  // the text of the rig's file
  std::string folder;  // the base of its artwork paths
  std::vector<AssetDigest> asset_digests;
  Provenance provenance;

  // While a tape plays.
  std::vector<ParamId> armed;
  std::vector<ParamId> pinned;  // never read from the tape
};

inline void remove_animation(Program& program) {
  for (Oscillator& oscillator : program.oscillators) oscillator.targets.clear();
  for (Follower& follower : program.followers) follower.targets.clear();
  program.motion = {};
  program.rig.set_rest(param_id("motion.exaggerate"), 1);
}

// How many audio inputs it uses, counting from the first.
inline int inputs_used(const Program& program) {
  int inputs = 0;
  for (const Follower& follower : program.followers) {
    if (follower.note_signal == nullptr)
      inputs = std::max(inputs, follower.input > 0 ? follower.input : 2);
  }
  for (const Modulator& modulator : program.rig.modulators())
    inputs = std::max(inputs, modulator.input > 0 ? modulator.input : 2);
  for (const Control& control : program.controls) {
    if (is_cv_input(control.knob.source)) inputs = std::max(inputs, control.knob.number);
  }
  return inputs;
}

}  // namespace animac
