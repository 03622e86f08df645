#pragma once

#include <optional>
#include <span>

#include "core/control/control.hpp"

namespace animac {

// Guesses what kind of knob sent these inputs, which share one port and channel. Returns a Control
// with no target, or nothing if none of them is usable.
std::optional<Control> guess_knob(std::span<const ControlInput> inputs);

}  // namespace animac
