#include <glm/geometric.hpp>

#include "core/beam/probe.hpp"

namespace animac {

bool meets(const Solid& solid, const glm::vec3& point, const Lens& lens) noexcept {
  // At t along the ray it is `along + climb·t` up the bone's axis, and the square of its distance
  // from the axis is c0 + 2·c1·t + c2·t².
  const glm::vec3 ray = lens.toward_eye(point);
  const glm::vec3 offset = point - solid.start;
  const float along = glm::dot(offset, solid.d);
  const float climb = glm::dot(ray, solid.d);
  const float c0 = glm::dot(offset, offset) - along * along;
  const float c1 = glm::dot(offset, ray) - along * climb;
  const float c2 = glm::dot(ray, ray) - climb * climb;
  const float pace = 1 / std::copysign(std::max(std::abs(climb), 1e-7F), climb);

  return std::ranges::any_of(solid.cones, [&](const Cone& cone) {
    // The stretch of the ray that is level with this cone.
    const float at_from = (cone.from - along) * pace;
    const float at_to = (cone.to - along) * pace;
    const float enter = std::max(std::min(at_from, at_to), ray_lift);
    const float leave = std::min(std::max(at_from, at_to), ray_length(lens));
    if (enter > leave) return false;

    // There the cone's radius is `radius + growth·t`. The ray is deepest where the difference of
    // the squares is least or, if it is steeper than the cone, at the wide end.
    const float radius = cone.base + cone.slope * along;
    const float growth = cone.slope * climb;
    const float bend = c2 - growth * growth;
    const float best =
        bend > 1e-12F ? (radius * growth - c1) / bend : std::copysign(ray_length(lens), growth);
    const float t = std::clamp(best, enter, leave);
    const float reach = radius + growth * t;
    return c0 + t * (2 * c1 + t * c2) < reach * reach;
  });
}

}  // namespace animac
