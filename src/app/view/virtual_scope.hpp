#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/engine/program.hpp"
#include "core/scope/output.hpp"
#include "screen/screen.hpp"

namespace animac {

// Defects of a sound card and scope, for the virtual scope to simulate.
struct ScopeFaults {
  DisplayModel display;
  bool ignores_z = false;
};

// Reads a list such as "ac=5,z-delay=20,invert-z". Throws UsageError.
ScopeFaults parse_scope_faults(std::string_view text);

// The faults that can be named, for a command's help.
std::string scope_faults_help();

// The virtual scope's default routing: x,y,z, or x,y,red,green,blue for a program that uses colour.
Routing virtual_routing(const Program& program);

// The virtual scope on these outputs. By default it models the display that the profile was made
// for, so it undoes the profile. Simulated faults replace that model, and show whether the profile
// corrects them.
ScreenSetup virtual_scope(const OutputSetup& output,
                          const std::optional<ScopeFaults>& scope_faults = std::nullopt);

// The duration of one whole picture: two frames if interlaced.
double whole_picture_s(const Values& values);

}  // namespace animac
