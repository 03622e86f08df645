#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/engine/program.hpp"
#include "core/scope/output.hpp"
#include "screen/screen.hpp"

namespace animac {

// A faulty card and scope for the virtual one to act like.
struct ScopeFaults {
  DisplayModel display;
  bool ignores_z = false;
};

// Reads a list such as "ac=5,z-delay=20,invert-z". Throws UsageError.
ScopeFaults parse_scope_faults(std::string_view text);

// The faults that can be named, for a command's help.
std::string scope_faults_help();

// What the virtual scope is sent if nobody says: x,y,z, or x,y,red,green,blue for an act in colour.
Routing virtual_routing(const Program& program);

// The virtual scope on these outputs. Left to itself it is the display that the profile was made
// for, so it undoes the profile. An imitation takes that display's place, and shows whether the
// profile cures its faults.
ScreenSetup virtual_scope(const OutputSetup& output,
                          const std::optional<ScopeFaults>& scope_faults = std::nullopt);

}  // namespace animac
