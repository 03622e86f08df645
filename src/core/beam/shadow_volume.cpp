#include "core/beam/shadow_volume.hpp"

#include <glm/geometric.hpp>

#include "core/beam/facing.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {
namespace {

constexpr float endless = 1e9F;

void surround_box(ShadowVolume& shadow, const Box& box, const Lens& lens) noexcept {
  const glm::vec2 low = glm::vec2(box.low) - lens.pan;
  const glm::vec2 high = glm::vec2(box.high) - lens.pan;
  shadow.set(0, {1, 0, high.x * lens.convergence}, -high.x);
  shadow.set(1, {0, 1, high.y * lens.convergence}, -high.y);
  shadow.set(2, {-1, 0, -low.x * lens.convergence}, low.x);
  shadow.set(3, {0, -1, -low.y * lens.convergence}, low.y);
  shadow.set(4, {0, 0, 1}, -box.high.z);
}

// Four planes through the eye touch the cylinder's sides and ends, and two more lie against it.
void surround_cylinder(ShadowVolume& shadow, const Solid& solid, float radius,
                       const Lens& lens) noexcept {
  const auto touch = [&](std::size_t side, const glm::vec3& outward, float beyond_start) {
    shadow.set(side, outward,
               -glm::dot(outward, solid.start) - beyond_start - ShadowVolume::leeway);
  };
  const float sin = lens.convergence * radius / solid.eye_away;
  const float cos = std::sqrt(1 - sin * sin);
  touch(0, sin * solid.u + cos * solid.v, radius);
  touch(1, sin * solid.u - cos * solid.v, radius);
  touch(4, solid.u, radius);

  const auto touch_end = [&](std::size_t side, float along, float way) {
    const float climb = solid.eye_along - lens.convergence * along;
    const float rim = std::copysign(radius, -way * climb);
    const float away = solid.eye_away - lens.convergence * rim;
    touch(side, way * (away * solid.d - climb * solid.u), way * (away * along - climb * rim));
    if (way * climb > 0) touch(5, way * solid.d, way * along);
  };
  touch_end(2, 0, -1);
  touch_end(3, std::max(solid.length, ShadowVolume::leeway), 1);
}

}  // namespace

void ShadowVolume::set(std::size_t side, const glm::vec3& outward, float offset) noexcept {
  x[side] = outward.x;
  y[side] = outward.y;
  z[side] = outward.z;
  w[side] = offset;
}

ShadowVolume::ShadowVolume(const Solid& solid, const Lens& lens) noexcept {
  const float radius = 1.001F * solid.widest;
  const bool is_bent = solid.shaped && !solid.surface->ribs.empty();
  const bool is_end_on = 0.9F * solid.eye_away < std::abs(lens.convergence) * radius + 1e-3F;
  if (is_bent || is_end_on) {
    surround_box(*this, solid.box, lens);
  } else {
    surround_cylinder(*this, solid, radius, lens);
  }
}

ShadowVolume::ShadowVolume(const Solid& solid, Extent level) noexcept {
  const float start = glm::dot(solid.start, solid.d);
  set(0, -solid.d, start + level.from - leeway);
  set(1, solid.d, -start - level.to - leeway);
}

// A ray leaves a facet that faces the eye at some least angle. It stays clear unless the outline,
// further on in the way that the ray climbs, rises more steeply than that.
Extent own_shadow(const Solid& solid, const Lens& lens) noexcept {
  const std::span<const Facet> side = solid.side();
  Extent extent{endless, -endless};
  for (const float way : {1.0F, -1.0F}) {
    const float climb =
        way * (solid.eye_along - (way > 0 ? 0 : lens.convergence * solid.length));  // at most
    if (climb <= 0) continue;
    float steepest = -endless;
    for (std::size_t n = 0; n < side.size(); ++n) {
      const std::size_t i = way > 0 ? side.size() - 1 - n : n;
      const Cone& cone = solid.cones[i];
      if (side[i].heading.along < 1e-3F || solid.length == 0) return {0, solid.length};
      steepest = std::max(steepest, way * cone.slope);
      if ((steepest - way * cone.slope) * climb * side[i].heading.along >
          Facing::least_of(side[i], solid, lens))
        extent = {std::min(extent.from, cone.from), std::max(extent.to, cone.to)};
    }
  }
  return extent;
}

}  // namespace animac
