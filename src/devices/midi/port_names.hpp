#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

// What can be told from a MIDI port's full name.
namespace animac {

// Not animac's own ports, nor JACK's mirrors of a native system that works here too.
bool is_selectable_port(std::string_view name, bool has_native_backend);

// A guess that it is a controller, and not a program or a loop.
bool is_hardware(std::string_view name, std::string_view driver);

// The name among `destinations` that leads back to the same device. A loop has none, since what
// was sent to it would be heard as a knob's move.
std::optional<std::string> feedback_port(std::string_view source,
                                         std::span<const std::string> destinations);

}  // namespace animac
