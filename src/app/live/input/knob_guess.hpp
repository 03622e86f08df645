#pragma once

#include <optional>
#include <span>

#include "core/control/control.hpp"

namespace animac {

// What sort of knob made these gestures, as a Control with no target. They are of one port and
// channel. Nothing, if none of them can be played by.
std::optional<Control> guess_knob(std::span<const ControlInput> inputs);

}  // namespace animac
