#include "core/beam/mesh/sheet_placement.hpp"

#include "core/beam/skin/surface.hpp"

namespace animac {

SheetPlacement::SheetPlacement(const Solid& sheet, const ViewScene& scene) noexcept
    : sheet_(&sheet), scene_lens_(scene.lens()) {
  const Surface& surface = *sheet.surface;
  is_straight_ = surface.ribs.empty() && surface.wring == 0;
  is_backdrop_ = surface.is_backdrop;
  if (!is_backdrop_) lens_ = scene_lens_;
  axes_ = {surface.wide * (sheet.own_u.x * sheet.u + sheet.own_u.y * sheet.v), sheet.d,
           surface.deep * (sheet.own_u.x * sheet.v - sheet.own_u.y * sheet.u)};
  const glm::mat3 own = scene.posed()[surface.bone].start.axes;
  depths_ = {surface.wide * own[0].z, own[1].z, surface.deep * own[2].z};
}

glm::vec3 SheetPlacement::operator()(const SheetPoint& mark) const noexcept {
  constexpr float behind_all = -64;
  const glm::vec3 own(mark.u, mark.along, mark.v);
  glm::vec3 point =
      is_straight_ ? sheet_->start + axes_ * own : sheet_->point({mark.along, mark.u}, mark.v);
  if (is_backdrop_) point = {scene_lens_.project(point), glm::dot(depths_, own) + behind_all};
  return glm::clamp(point, -farthest, farthest);
}

}  // namespace animac
