#include "app/edit/bone_tubes.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>

#include "app/edit/skin_pick.hpp"
#include "core/rig/solid_mesh.hpp"

namespace animac {
namespace {

constexpr double thinnest_tube = 1e-6;

void add_skin_tubes(const LineArt& art, std::map<std::size_t, BoneTube>& tubes) {
  const SolidMesh& mesh = *art.solid;
  std::vector<std::vector<glm::vec3>> points(art.binds.size());
  for (std::size_t i = 0; i < mesh.points.size(); ++i) {
    const std::size_t bind = mesh.skin_weights[i].binds[0];
    points[bind].push_back(art.binds[bind].to_bone * glm::vec4(mesh.points[i], 1));
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    const LineArt::Bind& bind = art.binds[i];
    if (!points[i].empty()) tubes.try_emplace(bind.bone, bind.bone, points[i], bind.length);
  }
}

}  // namespace

BoneTube::BoneTube(const Rig& rig, std::size_t bone)
    : bone_(bone), length_(stretched_length(rig.rest(), bone)) {
  const Values& rest = rig.rest();
  const std::vector<float>& profile = rig.bones()[bone].profile;
  const glm::dvec2 girth =
      stretched_r(rest, bone) *
      glm::dvec2(rest[param_id("bone.*.wide", bone)], rest[param_id("bone.*.deep", bone)]);
  for (std::size_t i = 0; i < discs; ++i) {
    const double along =
        (static_cast<double>(i) + 0.5) / discs * static_cast<double>(profile.size() - 1);
    const auto before = static_cast<std::size_t>(along);
    const double share = std::lerp(profile[before], profile[before + 1], along - std::floor(along));
    radii_[i] = glm::max(girth * share, 0.06 * length_);
  }
}

BoneTube::BoneTube(std::size_t bone, std::span<const glm::vec3> points, double bind_length)
    : bone_(bone), length_(bind_length) {
  glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
  for (const glm::dvec3 point : points) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  high = glm::max(high, low + thinnest_tube);
  centre_ = {(low.x + high.x) / 2, (low.z + high.z) / 2};
  from_ = low.y / length_;
  to_ = high.y / length_;
  for (const glm::dvec3 point : points) {
    glm::dvec2& radii = radii_[disc_at((point.y - low.y) / (high.y - low.y))];
    radii = glm::max(radii, glm::abs(glm::dvec2(point.x, point.z) - centre_));
  }
  // A coarse mesh has few points in a disc, or none.
  const glm::dvec2 whole((high.x - low.x) / 2, (high.z - low.z) / 2);
  for (glm::dvec2& radii : radii_)
    radii = radii == glm::dvec2(0) ? whole : glm::max(radii, whole / 2.0);
}

std::size_t BoneTube::disc_at(double share) noexcept {
  return share > 0 ? static_cast<std::size_t>(std::min(share * discs, discs - 1.0)) : 0;
}

double BoneTube::volume() const noexcept {
  double area = 0;
  for (const glm::dvec2& radii : radii_) area += std::numbers::pi * radii.x * radii.y / discs;
  return area * (to_ - from_) * length_;
}

glm::dvec3 BoneTube::point(const PosedBone& posed, double share) const noexcept {
  return glm::mix(posed.start.position, posed.end.position, std::lerp(from_, to_, share)) +
         posed.start.axes * glm::dvec3(centre_.x, 0, centre_.y);
}

double BoneTube::radius(double share) const noexcept {
  const glm::dvec2& radii = radii_[disc_at(share)];
  return std::min(radii.x, radii.y);
}

double BoneTube::distance(const PosedBone& posed, const glm::dvec3& point) const noexcept {
  const glm::dvec3 start = this->point(posed, 0);
  const glm::dvec3 axis = this->point(posed, 1) - start;
  const double length = std::max(glm::length(axis), thinnest_tube);
  const double share = glm::dot(point - start, axis) / (length * length);
  const glm::dvec3 across = point - start - share * axis;
  const glm::dvec2 section(glm::dot(across, posed.start.axes[0]),
                           glm::dot(across, posed.start.axes[2]));
  const double out = glm::length(section / radii_[disc_at(share)]);  // 1 on the skin
  const double beside = out > 0 ? glm::length(across) * (1 - 1 / out) : -radius(share);
  return std::max(beside, length * (std::abs(share - 0.5) - 0.5));
}

std::vector<BoneTube> bone_tubes(const Rig& rig, std::size_t most) {
  std::map<std::size_t, BoneTube> by_bone;
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    if (wears_skin(rig, bone)) add_skin_tubes(*rig.artwork()[bone].lines, by_bone);
  }
  for (std::size_t bone = 0; bone < rig.bones().size(); ++bone) {
    if (!wears_skin(rig, bone) && stretched_length(rig.rest(), bone) > 0 &&
        rig.rest()[param_id("bone.*.brightness", bone)] > 0)
      by_bone.try_emplace(bone, rig, bone);
  }
  std::vector<BoneTube> tubes;
  tubes.reserve(by_bone.size());
  for (const auto& [bone, tube] : by_bone) tubes.push_back(tube);
  std::ranges::sort(tubes, {},
                    [](const BoneTube& tube) { return std::pair(-tube.volume(), tube.bone()); });
  if (tubes.size() > most)
    tubes.erase(tubes.begin() + static_cast<std::ptrdiff_t>(most), tubes.end());
  return tubes;
}

}  // namespace animac
