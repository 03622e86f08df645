#include "core/beam/shade/outline.hpp"

#include <glm/geometric.hpp>

#include "core/beam/facing.hpp"
#include "core/beam/skin/ribs.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

constexpr float posts_on_shaped = 64;

// Near the smooth bone's edge, the angle at which a rough one stands out farthest.
float outermost(const Solid& solid, const Lens& lens, ProfilePoint profile_point,
                float edge) noexcept {
  constexpr int each_way = 4;
  constexpr float step = 0.15F;
  const Rib rib = rib_at(solid, profile_point.along * solid.surface->per_length);
  const glm::vec3 sideways = glm::cross(rib.d, lens.toward_eye(rib.centre));
  // A soft maximum, which moves smoothly as one angle overtakes another.
  const float softness = 0.01F * profile_point.radius * glm::length(sideways) + 1e-9F;
  std::array<float, 2 * each_way + 1> reach{};
  const auto angle = [&](std::size_t i) {
    return edge + step * (static_cast<float>(i) - each_way);
  };
  for (std::size_t i = 0; i < reach.size(); ++i)
    reach[i] = std::abs(glm::dot(solid.point(profile_point, angle(i)) - rib.centre, sideways));
  const float farthest = std::ranges::max(reach);
  float sum = 0;
  float weights = 0;
  for (std::size_t i = 0; i < reach.size(); ++i) {
    const float weight = saturate(1 - (farthest - reach[i]) / softness);
    sum += weight * angle(i);
    weights += weight;
  }
  return weights > 0 ? sum / weights : edge;
}

}  // namespace

Outliner::Outliner()
    : posts_(2 * (max_profile_points + static_cast<std::size_t>(posts_on_shaped) + 2)) {}

void Outliner::survey(const Solid& solid, const Lens& lens) noexcept {
  posts_.clear();
  float centre = 0;
  for (const Facet& facet : solid.facets) {
    const bool is_cap = &facet == &solid.facets.front() || &facet == &solid.facets.back();
    const int steps =
        1 + (solid.shaped && !is_cap
                 ? static_cast<int>(posts_on_shaped * saturate(facet.length / solid.side_length))
                 : 0);
    for (int i = 0; i <= steps; ++i) {
      const ProfilePoint profile_point =
          facet.at(facet.length * static_cast<float>(i) / static_cast<float>(steps));
      const Facing facing = Facing::at(profile_point, facet, solid, lens);
      const float half_arc = Facing::from(facing.swing, facing.lean).half_arc;
      centre += std::remainder(facing.centre - centre, two_pi);
      Post post{
          profile_point, {centre - half_arc, centre + half_arc}, half_arc > 0 && half_arc < pi};
      if (solid.shaped && solid.surface->roughness > 0 && std::abs(half_arc - pi / 2) < pi / 4) {
        for (float& angle : post.angles) angle = outermost(solid, lens, profile_point, angle);
      }
      posts_.push_back(post);
    }
  }
}

// Up one side and down the other. Where two facets meet, it goes round from the edge of one to the
// edge of the next, which is what draws the rims.
void Outliner::draw(const Solid& solid, const Lens& lens, const DrawStyle& style, Pen& pen,
                    Drawing& drawing) noexcept {
  survey(solid, lens);
  pen.start(solid);
  for (std::size_t side = 0; side < 2; ++side) {
    const auto post = [&](std::size_t i) -> const Post& {
      return posts_[side == 0 ? i : posts_.size() - 1 - i];
    };
    bool is_down = false;
    for (std::size_t i = 1; i < posts_.size(); ++i) {
      const Post& from = post(i - 1);
      const Post& to = post(i);
      const float opening = (to.angles[1] - to.angles[0]) - (from.angles[1] - from.angles[0]);
      const bool shows = from.is_edge || to.is_edge || std::abs(opening) > 1e-3F;
      if (shows && !is_down) pen.move_to({from.profile_point, from.angles.at(side)});
      if (shows) pen.line_to({to.profile_point, to.angles.at(side)});
      is_down = shows;
    }
  }
  pen.finish(StrokeKind::outline, wire_width + 2 * style.wobble, style.hide, style.tours(),
             drawing);
}

}  // namespace animac
