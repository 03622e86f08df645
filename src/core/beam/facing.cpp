#include "core/beam/facing.hpp"

#include <glm/geometric.hpp>

#include "core/beam/skin/ribs.hpp"

namespace animac {

// Squeezed back into a circle, an ellipse faces the same way at each angle, so the same sum serves.
Facing Facing::of_shaped(Station station, Station heading, const Solid& solid,
                         const Lens& lens) noexcept {
  const Form& form = *solid.form;
  const float s = station.along * form.per_length;
  const Rib rib = rib_at(solid, s);
  const glm::vec3 eye = lens.toward_eye(rib.centre);
  const float turn = form.turn + form.wring * s;
  const glm::vec2 across(glm::dot(eye, rib.u), glm::dot(eye, rib.v));
  const glm::vec2 own_u = form.wring == 0 ? solid.own_u : glm::vec2(std::cos(turn), std::sin(turn));
  const glm::vec2 own(form.deep * glm::dot(across, own_u),
                      form.wide * (across.y * own_u.x - across.x * own_u.y));
  const glm::vec2 front(own.x * own_u.x - own.y * own_u.y, own.x * own_u.y + own.y * own_u.x);

  const float swing = heading.along * glm::length(own);
  const float lean =
      -form.wide * form.deep *
      (heading.radius * glm::dot(eye, rib.d) + lens.convergence * heading.along * station.radius);
  const float bumps = form.roughness * heading.along * std::max(form.wide, form.deep);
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
