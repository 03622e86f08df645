#pragma once

#include <functional>

#include "app/playback/play_plan.hpp"

namespace animac {

// What `play` is to play, and on what.
struct LiveConfig {
  enum class Start {
    fresh,
    resumed,        // waits for the device if it will not open
    without_device  // the device has just been lost
  };

  PlayRequest play;
  bool is_virtual = false;  // open no audio device, even if one is named
  bool ignores_saved = false;
  Start start = Start::fresh;
  bool keeps_controls = true;  // a host that is playing has newer ones than `play.state`
};

// A config with its files read: all that can be done while something else still plays.
struct LoadedConfig {
  LiveConfig config;
  LoadedProgram first;
  PlayPlan plan;
  std::vector<std::string> warnings;  // about what it must go without
};

using WarningSink = std::function<void(std::span<const Diagnostic>)>;

// For a new show this loads the whole set list, so that an error in the last rig is reported before
// it starts. Throws Error and UsageError.
LoadedConfig load_config(LiveConfig config, bool is_new_show, const WarningSink& warn);

}  // namespace animac
