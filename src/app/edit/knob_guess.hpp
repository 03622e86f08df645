#pragma once

#include <chrono>
#include <optional>
#include <span>

#include "core/control/control.hpp"

namespace animac {

// Guesses what kind of knob sent these inputs, which share one port and channel. Returns a Control
// with no target, or nothing if none of them is usable.
std::optional<Control> guess_knob(std::span<const ControlInput> inputs);

// The same, once there has been enough input to be sure. The times are the first's and the last's.
std::optional<Control> settled_knob(std::span<const ControlInput> inputs,
                                    std::chrono::steady_clock::time_point first,
                                    std::chrono::steady_clock::time_point last);

}  // namespace animac
