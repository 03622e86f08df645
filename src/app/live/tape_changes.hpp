#pragma once

#include "app/live/live_host.hpp"

namespace animac {

// Each edits the config of what `host` is playing. `before` is the request as it was when the first
// tape was put on, if that was during this show. They throw Error.

// The rig that is playing stays if the tape fits it, and so does a show that has the tape's.
void put_on_tape(LiveConfig& config, const std::string& path,
                 const std::optional<PlayRequest>& before, LiveHost& host);

// Goes back to the rig, the pose and the sound that the tape replaced.
void take_off_tape(LiveConfig& config, const std::optional<PlayRequest>& before, LiveHost& host);

}  // namespace animac
