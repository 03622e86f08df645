#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "engine/act.hpp"
#include "scope/output.hpp"

namespace animac {

// What the user asked to play, as they typed it.
struct ActRequest {
  std::string rig;                    // a file, or the name of a shipped rig
  std::vector<std::string> settings;  // PATH=VALUE; a later one wins
  std::vector<std::string> maps;      // files of controls; a later one wins
};

struct LoadedAct {
  Act act;
  std::vector<Diagnostic> warnings;
};

// Throws Error for a faulty file, and UsageError for a faulty setting.
LoadedAct load_act(const ActRequest& request);

// What signal the user asked for, as they typed it.
struct SignalRequest {
  std::optional<int> rate_hz;
  std::optional<std::string> channels;
  std::optional<std::string> scope;  // a file, or the name of a shipped profile
  double start_s = 0;
  std::optional<double> seconds;
};

// `setup` with whatever the request changes; --channels wins over a profile's routing. Throws Error
// for a faulty profile, and UsageError for the rest.
OutputSetup load_output(const SignalRequest& request, OutputSetup setup = {});

}  // namespace animac
