#pragma once

#include <optional>

namespace animac {

// The user's `clock.force-rate`, at which PipeWire mixes whatever a stream and its card run at.
// libpulse does not show it. None if it is not set, or PipeWire does not answer.
std::optional<int> pipewire_forced_rate_hz();

}  // namespace animac
