// What the spot killer and the voice's guard both need to know of a display. Profiles are within
// their limits.
#pragma once

#include "core/beam/resting_track.hpp"
#include "core/scope/profile.hpp"

namespace animac {

// Whether Z, if it is wired, can be trusted to keep the beam dim.
bool can_z_dim(const ScopeProfile& profile) noexcept;

RestingTrack track_for(const ScopeProfile& profile, bool is_dark) noexcept;

}  // namespace animac
