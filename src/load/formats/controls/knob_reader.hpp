#pragma once

#include "core/control/control.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

// Reads the input half of a [[control]] (source, channel, mode), as a Control with no target.
Control read_knob(const TomlValue& table);

// The TOML lines for that half.
std::string knob_text(const Control& control);

}  // namespace animac
