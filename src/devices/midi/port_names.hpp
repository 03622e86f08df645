#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

// Heuristics on a MIDI port's full name.
namespace animac {

// False for animac's own ports, and for JACK's mirrors of a native backend that is also available.
bool is_selectable_port(std::string_view name, bool has_native_backend);

// Guesses whether it is a controller, rather than an application or a loopback.
bool is_hardware(std::string_view name, std::string_view driver);

// The port among `destinations` that belongs to the same device. A loopback has none, since
// feedback sent to it would come back as input.
std::optional<std::string> feedback_port(std::string_view source,
                                         std::span<const std::string> destinations);

}  // namespace animac
