#include "core/rig/solid_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace animac {

bool SolidMesh::find_normals(std::span<const glm::vec3> places,
                             std::span<glm::vec3> directions) const noexcept {
  std::ranges::fill(directions, glm::vec3(0));
  float volume = 0;
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    const Corner* const corner = &corners[first];
    const glm::vec3 a = places[corner[0].point];
    const glm::vec3 area = glm::cross(places[corner[1].point] - a, places[corner[2].point] - a);
    for (int i = 0; i < 3; ++i) directions[corner[i].normal] += corner[i].weight * area;
    if (corner->is_closed) volume += glm::dot(area, a - places[0]);
  }
  const float outward = volume < 0 ? -1 : 1;
  for (glm::vec3& direction : directions)
    direction *= outward / std::sqrt(glm::dot(direction, direction) + 1e-36F);
  return volume < 0;
}

}  // namespace animac
