#include "core/beam/facing.hpp"

#include <glm/geometric.hpp>

#include "core/beam/skin/ribs.hpp"

namespace animac {

// Scaled back to a circle, an ellipse faces the same way at each angle, so the same formula
// applies.
Facing Facing::of_shaped(ProfilePoint profile_point, ProfilePoint heading, const Solid& solid,
                         const Lens& lens) noexcept {
  const Surface& surface = *solid.surface;
  const float s = profile_point.along * surface.per_length;
  const Rib rib = rib_at(solid, s);
  const glm::vec3 eye = lens.toward_eye(rib.centre);
  const float turn = surface.turn + surface.wring * s;
  const glm::vec2 across(glm::dot(eye, rib.u), glm::dot(eye, rib.v));
  const glm::vec2 own_u =
      surface.wring == 0 ? solid.own_u : glm::vec2(std::cos(turn), std::sin(turn));
  const glm::vec2 own(surface.deep * glm::dot(across, own_u),
                      surface.wide * (across.y * own_u.x - across.x * own_u.y));
  const glm::vec2 front(own.x * own_u.x - own.y * own_u.y, own.x * own_u.y + own.y * own_u.x);

  const float swing = heading.along * glm::length(own);
  const float lean = -surface.wide * surface.deep *
                     (heading.radius * glm::dot(eye, rib.d) +
                      lens.convergence * heading.along * profile_point.radius);
  const float bumps = surface.roughness * heading.along * std::max(surface.wide, surface.deep);
  Facing facing = from(swing, lean);
  if (bumps > 0) {
    facing.half_arc = from(swing, lean + bumps).half_arc;
    facing.breadth = std::max(facing.breadth, bumps * facing.half_arc / 2);
  }
  const bool is_ahead = front.x > 0 && std::abs(front.y) < 1e-4F * front.x;
  facing.centre = is_ahead ? 0 : std::atan2(front.y, front.x);
  return facing;
}

}  // namespace animac
