#include "core/beam/sketch.hpp"

#include <glm/geometric.hpp>

#include "core/base/paced_yield.hpp"
#include "core/beam/art/layout.hpp"
#include "core/beam/facing.hpp"
#include "core/beam/spacing.hpp"

namespace animac {
namespace {

constexpr float most_sketch_samples = 400;

// The beam's stride in a sample at which the edges start to close up, and at which they meet. A
// bone that is some strides wide keeps its width.
constexpr float outline_stride = 0.06F;
constexpr float stick_stride = 0.14F;

constexpr std::size_t most_pieces_on_edge = 24;
constexpr int pieces_on_rim = 3;

// A place on the skin, and on the screen.
struct Corner {
  ProfilePoint profile_point;
  float angle;
  glm::vec2 spot;
};

// The outline at a fraction of the bone's length.
ProfilePoint profile_at(const Solid& solid, float share) noexcept {
  const std::span<const Facet> side = solid.side();
  const float place = saturate(share) * static_cast<float>(side.size());
  const std::size_t i = std::min(static_cast<std::size_t>(place), side.size() - 1);
  return side[i].at((place - static_cast<float>(i)) * side[i].length);
}

}  // namespace

Sketch::Sketch(const Rig& rig, const Parts& parts, std::size_t max_samples) : rig_(rig) {
  const auto& refresh = spec::rig_rows[param_id("clock.refresh")].limits;
  longest_ = std::min(std::floor(static_cast<float>(max_samples - 2) * refresh.min / refresh.max),
                      most_sketch_samples);

  std::vector<std::vector<std::size_t>> bones(parts.size());
  for (const std::size_t bone : rig.parents_first()) bones[parts.part_of(bone)].push_back(bone);
  for (const std::vector<std::size_t>& part : bones) {
    std::vector<Edge> returns;
    const auto return_to = [&](int parent) {
      for (; !returns.empty() && static_cast<int>(returns.back().bone) != parent;
           returns.pop_back())
        edges_.push_back(returns.back());
    };
    for (std::size_t i = 0; i < part.size(); ++i) {
      return_to(rig.bones()[part[i]].parent);
      const bool has_child =
          i + 1 < part.size() && rig.bones()[part[i + 1]].parent == static_cast<int>(part[i]);
      edges_.push_back({part[i], false, i == 0, !has_child});
      returns.push_back({part[i], true, i == 0, !has_child});
    }
    return_to(navel);
  }
}

void Sketch::draw(const ViewScene& scene, const DrawStyle& style, float samples,
                  Drawing& drawing) const noexcept {
  const auto is_drawn = [&](const Edge& edge) {
    const Solid& solid = scene.solids()[edge.bone];
    return solid.exists && solid.brightness > 0 && solid.side_length > 0 &&
           !(solid.widest < thinnest_skin && carries(rig_.artwork()[edge.bone]));
  };
  PacedYield paced(style.yield);
  float length = 0;
  for (const Edge& edge : edges_) {
    length += is_drawn(edge) ? scene.solids()[edge.bone].length : 0;
    paced.after(5);
  }
  const float stride = length / samples + 1e-6F;
  const float least_width = smoothstep((stick_stride - stride) / (stick_stride - outline_stride));

  for (const Edge& edge : edges_) {
    if (!is_drawn(edge)) continue;
    const Solid& solid = scene.solids()[edge.bone];
    const float width = std::max(least_width, smoothstep(solid.widest / stride - 1));
    const std::size_t first = drawing.strokes.size();
    draw_edge(edge, solid, scene.lens(), width, drawing.strokes);
    drawing.end_chain(solid, first,
                      solid.widest < thinnest_skin ? StrokeKind::wire
                      : style.outline > style.skin ? StrokeKind::outline
                                                   : StrokeKind::thin_skin);
    paced.after(100 * (solid.shaped ? most_pieces_on_edge : solid.facets.size()));
  }
}

void Sketch::draw_edge(const Edge& edge, const Solid& solid, const Lens& lens, float width,
                       Strokes& strokes) noexcept {
  const float way = edge.is_return ? -1 : 1;
  const std::size_t pieces =
      solid.shaped ? most_pieces_on_edge : std::min(solid.side().size(), most_pieces_on_edge);
  const float step = 1 / static_cast<float>(pieces);

  float centre = 0;
  const auto corner_at = [&](ProfilePoint at, float angle) {
    return Corner{at, angle, lens.project(solid.point(at, angle))};
  };
  // The true silhouette leaps round a cone as it turns end on. This follows it at a distance.
  const auto on_edge = [&](float share, ProfilePoint rise) {
    const ProfilePoint at = profile_at(solid, share);
    const float run = std::hypot(rise.along, rise.radius) + 1e-9F;
    const Facing facing = Facing::at(at, {at, rise * (1 / run), 0}, solid, lens);
    centre += std::remainder(facing.centre - centre, two_pi);
    return corner_at({at.along, width * at.radius},
                     centre + way * std::atan2(facing.swing, -facing.lean));
  };
  const auto on_side = [&](std::size_t i) {
    const float share = static_cast<float>(edge.is_return ? pieces - i : i) * step;
    return on_edge(share, profile_at(solid, share + step) - profile_at(solid, share - step));
  };

  const auto line = [&](const Corner& from, const Corner& to) {
    const glm::vec2 middle = glm::abs(from.spot + to.spot) / 2.0F;
    const float shown = saturate((1.5F - std::max(middle.x, middle.y)) * 2);
    const float seen_length = std::min(glm::distance(from.spot, to.spot), 3.0F);
    strokes.push_back({Cubic::line(from.profile_point.along, to.profile_point.along),
                       Cubic::line(from.profile_point.radius, to.profile_point.radius),
                       Cubic::line(from.angle, to.angle), shown * seen_length * wire_width, 0});
  };
  const auto rim = [&](Corner from, const Corner& to) {
    const float turn = (to.angle - from.angle) / pieces_on_rim;
    for (int i = 0; i < pieces_on_rim; ++i) {
      const Corner next = corner_at(from.profile_point, from.angle + turn);
      line(std::exchange(from, next), next);
    }
  };
  const auto on_rim = [&](bool at_end) { return on_edge(at_end ? 1 : 0, {0, at_end ? -1.0F : 1}); };
  const auto has_rim = [&](bool at_end) {
    return solid.widest >= thinnest_skin && (at_end ? edge.is_free_at_end : edge.is_free_at_start);
  };

  Corner corner = on_side(0);
  if (has_rim(edge.is_return)) rim(on_rim(edge.is_return), corner);
  for (std::size_t i = 1; i <= pieces; ++i) {
    const Corner next = on_side(i);
    line(std::exchange(corner, next), next);
  }
  if (has_rim(!edge.is_return)) rim(corner, on_rim(!edge.is_return));
}

}  // namespace animac
