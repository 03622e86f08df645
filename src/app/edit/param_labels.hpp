#pragma once

#include "core/rig/rig.hpp"

namespace animac {

// A performer's words for parameters. Any that has none goes by its path.

// Short enough to stand over a knob: "tilt".
std::string param_label(const Rig& rig, ParamId id);
// With what it belongs to: "arm_l tilt".
std::string param_title(const Rig& rig, ParamId id);
// For the start of some paths: "keys" or "oscillator.sway".
std::string group_title(std::string_view prefix);

}  // namespace animac
