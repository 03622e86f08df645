#include "core/engine/tube_safety.hpp"

#include <glm/mat2x2.hpp>

namespace animac {

// Through AC coupling, a Z that stays low drifts back to half brightness.
bool can_z_dim(const ScopeProfile& profile) noexcept {
  return profile.z.droop_hz == 0 && !is_z_too_weak(profile);
}

RestingTrack track_for(const ScopeProfile& profile, bool is_dark) noexcept {
  const auto [xx, xy, yx, yy] = inverted(deflection_matrix(profile));
  const glm::mat2 to_picture(xx, yx, xy, yy);
  // A dark beam need not clear the picture, and the least track that spreads the light is quietest.
  ScopeProfile cleared = profile;
  if (is_dark) cleared.x.gain = cleared.y.gain = profile_limits::least_gain;
  const auto [x, y] = resting_extents(cleared);
  return {to_picture * glm::vec2(x.centre - profile.x.offset, y.centre - profile.y.offset),
          to_picture[0] * x.half, to_picture[1] * y.half};
}

}  // namespace animac
