#pragma once

#include <optional>
#include <string>

#include "core/rig/rig.hpp"
#include "core/scope/output.hpp"
#include "load/resources/resources.hpp"

namespace animac {

// What signal the user asked for, as they typed it.
struct SignalRequest {
  std::optional<int> rate_hz;
  std::optional<std::string> channels;
  std::optional<std::string> scope;  // a file, or the name of a shipped profile
  double start_s = 0;
  std::optional<double> seconds;
  int slow = 1;

  std::optional<double> end_s() const {
    return seconds ? std::optional(start_s + *seconds) : std::nullopt;
  }
};

// Returns `setup` with the request applied; --channels wins over a profile's routing. Throws Error
// for a bad profile, and UsageError for the rest.
OutputSetup load_output(Resources& resources, const SignalRequest& request, OutputSetup setup = {});

// Throws UsageError unless each parameter that the routing outputs exists in the rig.
void check_sent_values(const Routing& routing, const Rig& rig);

}  // namespace animac
