#include "core/beam/shade/outline.hpp"

#include <glm/geometric.hpp>

#include "core/base/hot.hpp"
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

ANIMAC_HOT void Outliner::survey(const Solid& solid, const Lens& lens, Yield yield) noexcept {
  PacedYield paced(yield);
  posts_.clear();
  float centre = 0;
  for (const Facet& facet : solid.facets) {
    if (!solid.shaped) {
      const float half_arc = Facing::of_plain(facet, solid, lens).half_arc;
      for (const ProfilePoint end : {facet.from, facet.at(facet.length)})
        posts_.push_back({end, {-half_arc, half_arc}, half_arc > 0 && half_arc < pi});
      paced.after(15);
      continue;
    }
    const bool is_cap = &facet == &solid.facets.front() || &facet == &solid.facets.back();
    const int steps =
        is_cap ? 1
               : 1 + static_cast<int>(posts_on_shaped * saturate(facet.length / solid.side_length));
    for (int i = 0; i <= steps; ++i) {
      const ProfilePoint profile_point =
          facet.at(facet.length * static_cast<float>(i) / static_cast<float>(steps));
      const Facing facing = Facing::of_shaped(profile_point, facet.heading, solid, lens);
      const float half_arc = Facing::from(facing.swing, facing.lean).half_arc;
      centre += std::remainder(facing.centre - centre, two_pi);
      Post post{
          profile_point, {centre - half_arc, centre + half_arc}, half_arc > 0 && half_arc < pi};
      if (solid.surface->roughness > 0 && std::abs(half_arc - pi / 2) < pi / 4) {
        for (float& angle : post.angles) angle = outermost(solid, lens, profile_point, angle);
        paced.after(2000);
      }
      posts_.push_back(post);
      paced.after(100);
    }
  }
}

// Up one side and down the other. Where two facets meet, it goes round from the edge of one to the
// edge of the next, which is what draws the rims.
void Outliner::trace_silhouette(Pen& pen) const noexcept {
  const Post* reached = nullptr;
  float turns = 0;  // added to the second side's angles, so that it carries on from the first
  for (std::size_t side = 0; side < 2; ++side) {
    const auto post = [&](std::size_t i) -> const Post& {
      return posts_[side == 0 ? i : posts_.size() - 1 - i];
    };
    if (reached != nullptr && reached->is_edge) reached = nullptr;
    if (reached != nullptr) turns = reached->angles[0] - reached->angles[1];
    for (std::size_t i = 1; i < posts_.size(); ++i) {
      const Post& from = post(i - 1);
      const Post& to = post(i);
      const float opening = (to.angles[1] - to.angles[0]) - (from.angles[1] - from.angles[0]);
      if (!from.is_edge && !to.is_edge && std::abs(opening) < 1e-3F) continue;
      if (reached != &from) pen.move_to({from.profile_point, from.angles.at(side) + turns});
      pen.line_to({to.profile_point, to.angles.at(side) + turns});
      reached = &to;
    }
  }
}

void Outliner::trace_front(Pen& pen) const noexcept {
  const auto place = [](const Post& at) {
    return Pen::Place{at.profile_point, (at.angles[0] + at.angles[1]) / 2};
  };
  const auto shows = [](const Post& at) { return at.angles[1] > at.angles[0]; };
  bool is_down = false;
  for (std::size_t i = 1; i < posts_.size(); ++i) {
    const Post& from = posts_[i - 1];
    const Post& to = posts_[i];
    const ProfilePoint rise = to.profile_point - from.profile_point;
    if (std::abs(rise.along) + std::abs(rise.radius) < 1e-6F) continue;
    const bool was_down = std::exchange(is_down, shows(from) && shows(to));
    if (is_down && !was_down) pen.move_to(place(from));
    if (is_down) pen.line_to(place(to));
  }
}

void Outliner::draw(const Solid& solid, const Lens& lens, const DrawStyle& style, Pen& pen,
                    Drawing& drawing) noexcept {
  survey(solid, lens, style.yield);
  pen.start(solid);
  trace_silhouette(pen);
  pen.finish(StrokeKind::outline, wire_width + 2 * style.wobble, style.hide, style.tours(),
             drawing);
}

// A rim at a joint lies on the next bone's skin, where it would flash in and out. Drawn a little
// inside and beyond, it is hidden until the joint opens.
void Outliner::sink_rims(const Solid& solid) noexcept {
  constexpr float beyond = 2 * ray_lift;
  const float shrink = 1 - 0.35F * saturate(solid.eye_away * solid.eye_away);
  ProfilePoint& start = posts_[1].profile_point;
  ProfilePoint& end = posts_[posts_.size() - 2].profile_point;
  start = {start.along - beyond, start.radius * shrink};
  end = {end.along + beyond, end.radius * shrink};
}

// Where two facets meet, the silhouette steps round from one's edge to the other's. On a thin bone
// that is usually too little to be worth a stroke.
void Outliner::merge_posts() noexcept {
  constexpr float least_turn = 0.4F;  // radians
  std::size_t kept = 1;
  for (const Post& post : posts_.from(1)) {
    Post& last = posts_[kept - 1];
    const bool is_same = last.is_edge && post.is_edge &&
                         std::abs(post.profile_point.along - last.profile_point.along) < 1e-5F &&
                         std::abs(post.angles[0] - last.angles[0]) < least_turn;
    if (is_same) {
      last.angles = {(last.angles[0] + post.angles[0]) / 2, (last.angles[1] + post.angles[1]) / 2};
    } else {
      posts_[kept++] = post;
    }
  }
  posts_.truncate(kept);
}

void Outliner::draw_thin(const Solid& solid, const Lens& lens, const DrawStyle& style, Pen& pen,
                         Drawing& drawing) noexcept {
  constexpr float hollow = 0.021F;  // the radius from which an outline alone looks empty
  survey(solid, lens, style.yield);
  if (!solid.shaped) sink_rims(solid);
  merge_posts();
  pen.start(solid);
  trace_silhouette(pen);
  if (solid.widest > hollow) trace_front(pen);

  // The three lines share the light of the skin. A straight bone this thin hides none of itself.
  const std::size_t first = drawing.chains.size();
  const std::size_t first_stroke = drawing.strokes.size();
  pen.finish(solid.shaped ? StrokeKind::outline : StrokeKind::wire,
             std::max(0.7F * solid.widest * solid.scale, wire_width), style.hide, style.tours(),
             drawing);
  for (Chain& chain : drawing.chains.from(first)) chain.stroke_kind = StrokeKind::thin_skin;

  // End on, a line is short on the screen and yet goes far in depth, which must not ring either.
  constexpr float fastest_along = 0.04F;  // in a sample
  if (!style.can_blank) return;
  for (Stroke& stroke : drawing.strokes.from(first_stroke))
    stroke.min_samples =
        std::max(stroke.min_samples, 2 * std::abs(stroke.along.c1) / fastest_along);
}

}  // namespace animac
