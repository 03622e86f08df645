#include "app/edit/skin_pick.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "core/beam/art/deformer.hpp"
#include "core/rig/solid_mesh.hpp"

namespace animac {
namespace {

// Each point of the bone's mesh on the screen, with its depth.
std::vector<glm::vec3> project_skin(const Rig& rig, const Values& values, const ViewScene& scene,
                                    std::size_t bone) {
  const SolidMesh& mesh = *rig.artwork()[bone].lines->solid;
  const ArtLayout layout(rig, bone, static_cast<float>(stretched_length(values, bone)));
  const Deformer deformer(rig, bone, layout, values, scene);
  const BoneEnd& carrier = scene.posed()[bone].start;
  const glm::vec3 origin = scene.turn() * (scene.zoom() * carrier.position);
  const glm::mat3 axes = scene.turn() * carrier.axes;
  std::vector<glm::vec3> places(mesh.points.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const SheetPoint mark = deformer.mark(mesh.points[i], &mesh.skin_weights[i]);
    const glm::vec3 seen = origin + axes * glm::vec3(mark.u, mark.along, mark.v);
    places[i] = {scene.lens().project(seen), seen.z};
  }
  return places;
}

// How much each corner counts at the point. All are at least 0 only inside the triangle.
glm::vec3 barycentric(const std::array<glm::vec3, 3>& corners, glm::vec2 point) {
  const auto area = [&](const glm::vec3& a, const glm::vec3& b) {
    return (a.x - point.x) * (b.y - point.y) - (a.y - point.y) * (b.x - point.x);
  };
  const glm::vec3 areas(area(corners[1], corners[2]), area(corners[2], corners[0]),
                        area(corners[0], corners[1]));
  const float whole = areas.x + areas.y + areas.z;
  return whole != 0 ? areas / whole : glm::vec3(-1);
}

}  // namespace

bool wears_skin(const Rig& rig, std::size_t bone) noexcept {
  const LineArt* const art = rig.artwork()[bone].lines.get();
  return art != nullptr && art->solid && !art->solid->skin_weights.empty();
}

std::optional<std::size_t> skin_moved_by(const Rig& rig, std::size_t bone) noexcept {
  for (std::size_t wearer = 0; wearer < rig.bones().size(); ++wearer) {
    if (wears_skin(rig, wearer) &&
        std::ranges::count(rig.artwork()[wearer].lines->binds, bone, &LineArt::Bind::bone) > 0)
      return wearer;
  }
  return std::nullopt;
}

std::optional<SkinHit> skin_at(const Rig& rig, const Values& values, glm::vec2 point) {
  std::optional<SkinHit> hit;
  std::optional<ViewScene> scene;
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    if (!wears_skin(rig, bone)) continue;
    if (!scene) scene.emplace(rig).set(values);
    const LineArt& art = *rig.artwork()[bone].lines;
    const SolidMesh& mesh = *art.solid;
    const std::vector<glm::vec3> places = project_skin(rig, values, *scene, bone);
    for (std::size_t first = 0; first < mesh.corners.size(); first += 3) {
      const auto at = [&](std::size_t corner) { return mesh.corners[first + corner].point; };
      const std::array corners{places[at(0)], places[at(1)], places[at(2)]};
      const glm::vec3 shares = barycentric(corners, point);
      if (!(shares.x >= 0 && shares.y >= 0 && shares.z >= 0)) continue;
      const float depth = glm::dot(shares, glm::vec3(corners[0].z, corners[1].z, corners[2].z));
      if (!scene->lens().sees(depth) || (hit && hit->depth >= depth)) continue;
      const std::size_t nearest = shares.x >= std::max(shares.y, shares.z) ? 0
                                  : shares.y >= shares.z                   ? 1
                                                                           : 2;
      hit = SkinHit{art.binds[mesh.skin_weights[at(nearest)].binds[0]].bone, depth};
    }
  }
  return hit;
}

}  // namespace animac
