// What the spot killer and the voice's guard both need to know of a display. Profiles are within
// their limits.
#pragma once

#include "core/beam/resting_track.hpp"
#include "core/scope/profile.hpp"

namespace animac {

// As shares of a full beam. Both are under the tenth that is allowed, since the card's filter moves
// light a little between the samples. The second is for a frame that has been drawn again in less
// time, which gives another path, or planned again after some of its light has gone out.
inline constexpr float aimed_load = 0.085F;
inline constexpr float most_load = 0.095F;

// Whether Z, if it is wired, can be trusted to keep the beam dim.
bool can_z_dim(const ScopeProfile& profile) noexcept;

RestingTrack track_for(const ScopeProfile& profile, bool is_dark) noexcept;

}  // namespace animac
