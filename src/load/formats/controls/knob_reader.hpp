#pragma once

#include "core/control/control.hpp"
#include "load/text/toml/file.hpp"

namespace animac {

// The half of a [[control]] that describes what the performer touches, as a Control with no target.
Control read_knob(const TomlValue& table);

// The lines that name a knob and say how it is read.
std::string knob_text(const Control& control);

}  // namespace animac
