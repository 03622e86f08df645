#include "core/beam/solid.hpp"

#include <functional>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include "core/base/hot.hpp"
#include "core/base/maths.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/skin/surface.hpp"
#include "core/rig/spine.hpp"

namespace animac {
namespace {

// In screen units. Beyond this a float cannot place a line to within the width of the spot.
constexpr double farthest = 1e4;

bool is_concave(std::span<const float> profile) {
  for (std::size_t i = 2; i < profile.size(); ++i) {
    if (profile[i - 2] + profile[i] > 2 * profile[i - 1] + 1e-6F) return true;
  }
  return false;
}

void shape(Solid& solid, std::span<Facet> facets, std::span<Cone> cones,
           std::span<const float> profile, double r) noexcept {
  const auto radius = [&](std::size_t i) { return static_cast<float>(r * profile[i]); };
  const std::size_t last = profile.size() - 1;
  const float step = solid.length / static_cast<float>(last);

  facets.front() = {{0, 0}, {0, 1}, radius(0)};
  facets.back() = {{solid.length, radius(last)}, {0, -1}, radius(last)};
  solid.side_length = 0;
  for (std::size_t i = 0; i < last; ++i) {
    const ProfilePoint rise{step, radius(i + 1) - radius(i)};
    const float length = std::sqrt(rise.along * rise.along + rise.radius * rise.radius);
    const ProfilePoint heading = length > 1e-12F ? rise * (1 / length) : ProfilePoint{1, 0};
    facets[i + 1] = {{step * static_cast<float>(i), radius(i)}, heading, length};
    solid.side_length += length;

    // One too steep to have a slope is a thin disc.
    const float from = facets[i + 1].from.along;
    const bool flat = heading.along < 1e-3F || step == 0;
    const float slope = flat ? 0 : rise.radius / step;
    const float base = flat ? std::max(radius(i), radius(i + 1)) : radius(i) - slope * from;
    cones[i].from = from;
    cones[i].to = step * static_cast<float>(i + 1);
    cones[i].base = base;
    cones[i].slope = slope;
  }
  solid.facets = facets;
  solid.cones = cones.first(last);
}

Cone::Rays rays_at(const Cone& cone, const Solid& solid, float convergence) noexcept {
  const auto rate_at = [&](float end) {
    const float climb = solid.eye_along - convergence * end;
    return -1 / (climb < 0 ? std::min(climb, -1e-7F) : std::max(climb, 1e-7F));
  };
  const float from_rate = rate_at(cone.from);
  const float to_rate = rate_at(cone.to);
  Cone::Rays rays{-from_rate * cone.from, from_rate, -to_rate * cone.to, to_rate};
  if (from_rate * to_rate < 0) {
    rays.ends = from_rate < 0 ? Cone::Ends::both_entered : Cone::Ends::both_left;
  } else if (from_rate > 0) {
    std::swap(rays.enter, rays.leave);
    std::swap(rays.enter_rate, rays.leave_rate);
  }

  // A ray that is steeper than the cone is deepest at the wide end.
  rays.growth = cone.base * convergence + cone.slope * solid.eye_along;
  if (const float bend = solid.eye_away * solid.eye_away - rays.growth * rays.growth;
      bend > 1e-12F) {
    const float per_bend = 1 / bend;
    rays.deepest = cone.base * rays.growth * per_bend;
    rays.deepest_by_u = -solid.eye_away * per_bend;
    rays.deepest_by_along = cone.slope * rays.growth * per_bend;
  } else {
    rays.deepest = std::copysign(1e30F, rays.growth);
  }
  return rays;
}

void face_eye(Solid& solid, const glm::mat3& axes, const Lens& lens) noexcept {
  const glm::vec3 eye = lens.toward_eye(solid.start) * axes;
  solid.d = axes[1];
  solid.eye_along = eye.y;
  solid.eye_away = std::sqrt(eye.x * eye.x + eye.z * eye.z);
  const bool end_on = solid.eye_away < 1e-6F;
  const float cos = end_on ? 1 : eye.x / solid.eye_away;
  const float sin = end_on ? 0 : eye.z / solid.eye_away;
  solid.u = cos * axes[0] + sin * axes[2];
  solid.v = cos * axes[2] - sin * axes[0];
  solid.own_u = {cos, -sin};
  solid.own_origin = -solid.start * glm::mat3(solid.u, solid.d, solid.v);
}

}  // namespace

Box on_screen(const Box& space, const Lens& lens) noexcept {
  const auto [low, high] = space;
  const glm::vec2 least = glm::min(lens.project(low), lens.project({low.x, low.y, high.z}));
  const glm::vec2 most = glm::max(lens.project(high), lens.project({high.x, high.y, low.z}));
  return {{least, low.z}, {most, high.z}};
}

void Solid::bound(float girth, const Lens& lens) noexcept {
  const glm::vec3 end = start + length * d;
  const glm::vec3 reach = girth * glm::sqrt(glm::max(1.0F - d * d, 0.0F));
  bound({glm::min(start, end) - reach, glm::max(start, end) + reach}, lens);
}

void Solid::bound(const Box& space, const Lens& lens) noexcept {
  box = animac::on_screen(space, lens);
  scale = lens.magnification((box.low.z + box.high.z) / 2);
  clipped = std::max({-box.low.x, -box.low.y, box.high.x, box.high.y}) > screen_edge ||
            !lens.sees(box.low.z) || !lens.sees(box.high.z);
}

ViewScene::ViewScene(const Rig& rig)
    : rig_(rig),
      profiles_(rig),
      posed_(rig.bones().size()),
      solids_(posed_.size()),
      index_(posed_.size()) {
  for (std::size_t i = 0; i < solids_.size(); ++i) {
    const std::span<const float> profile = profiles_[i];
    facets_.resize(facets_.size() + profile.size() + 1);
    solids_[i].concave = is_concave(profile);
  }
  cones_.resize(facets_.size());
}

ANIMAC_HOT void ViewScene::set(const Values& values, Yield yield) noexcept {
  PacedYield paced(yield);
  for (const std::size_t& bone : rig_.parents_first()) {
    pose(rig_, values, {&bone, 1}, posed_);
    paced.after(Spine::is_bent(values, bone) ? 1500 : 60);
  }
  profiles_.blend(values);
  for (const std::size_t bone : profiles_.blended())
    solids_[bone].concave = is_concave(profiles_[bone]);
  const Camera camera(values);
  lens_ = camera.lens;
  const double zoom = zoom_ = std::abs(camera.zoom);
  const double pan = std::max(std::abs(lens_.pan.x), std::abs(lens_.pan.y));
  turn_ = camera.turn * std::copysign(1.0, camera.zoom);

  std::size_t used = 0;
  for (std::size_t i = 0; i < solids_.size(); ++i) {
    const std::span<const float> profile = profiles_[i];
    const auto facets = std::span(facets_).subspan(used, profile.size() + 1);
    const auto cones = std::span(cones_).subspan(used, facets.size());
    used += facets.size();

    const glm::dvec3 start = camera.to_view(posed_[i].start.position);
    const double length = zoom * stretched_length(values, i);
    const double r = zoom * stretched_r(values, i);
    const double widest = r * std::ranges::max(profile);

    Solid& solid = solids_[i];
    solid.exists = glm::length(start) + length + widest + pan < farthest;
    solid.surface = nullptr;
    solid.shaped = solid.folds_over = false;
    if (!solid.exists) continue;
    solid.start = start;
    solid.length = static_cast<float>(length);
    solid.widest = static_cast<float>(widest);
    solid.brightness = values[param_id("bone.*.brightness", i)];
    shape(solid, facets, cones, profile, r);
    face_eye(solid, turn_ * posed_[i].start.axes, lens_);
    solid.bound(solid.widest, lens_);
    paced.after(40 + 6 * profile.size());
  }
}

void ViewScene::set_radius(std::size_t bone, float r) noexcept {
  Solid& solid = solids_[bone];
  const auto first = static_cast<std::size_t>(solid.facets.data() - facets_.data());
  shape(solid, std::span(facets_).subspan(first, solid.facets.size()),
        std::span(cones_).subspan(first, solid.facets.size()), profiles_[bone], r);
}

ANIMAC_HOT void ViewScene::prepare_rays(Yield yield) noexcept {
  PacedYield paced(yield);
  for (const Solid& solid : solids_) {
    if (!solid.exists || solid.shaped || solid.widest == 0) continue;
    const auto first = static_cast<std::size_t>(solid.cones.data() - cones_.data());
    for (Cone& cone : std::span(cones_).subspan(first, solid.cones.size()))
      cone.rays = rays_at(cone, solid, lens_.convergence);
    paced.after(5 * solid.cones.size());
  }
}

void ViewScene::index(Yield yield) noexcept {
  PacedYield paced(yield);
  index_.clear();
  total_length_ = 0;
  for (std::size_t i = 0; i < solids_.size(); ++i) {
    const Solid& solid = solids_[i];
    paced.after(10);
    if (!solid.on_screen()) continue;
    total_length_ += solid.length;
    if (solid.widest > 0) index_.add(i, solid.box);
  }
  index_.finish(yield);
}

std::size_t ViewScene::bone_of(const Solid& solid) const noexcept {
  const std::span<const Solid> bones = solids_;
  const std::less<> is_before;
  if (!is_before(&solid, bones.data()) && is_before(&solid, bones.data() + bones.size()))
    return static_cast<std::size_t>(&solid - bones.data());
  return solid.surface != nullptr ? solid.surface->bone : 0;
}

}  // namespace animac
