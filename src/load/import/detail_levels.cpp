#include "load/import/detail_levels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "load/import/join_lines.hpp"
#include "load/import/line_order.hpp"
#include "load/import/solid/solid_mesh_builder.hpp"
#include "load/import/solid/triangulation.hpp"

namespace animac {
namespace {

// Costs are in samples, for artwork of this size on the screen.
constexpr float typical_size = 1.5F;
constexpr float max_cost = 100'000;  // several times the longest frame
constexpr float min_cost = 150;
constexpr float short_frame = 900;  // what 48 kHz leaves for drawing
constexpr float cost_step = 0.84F;  // the most a level costs, relative to the last

constexpr float tolerance_step = 1.2F;
constexpr float jump_equivalent_length = 0.06F;  // drawn in about the time of one jump

LineArt::Level level_of(const Polylines& lines) {
  LineArt::Level level{.length = length_of(lines)};
  level.ends.reserve(lines.size());
  for (const Polyline& line : lines) {
    level.points.insert(level.points.end(), line.begin(), line.end());
    level.ends.push_back(static_cast<std::uint32_t>(level.points.size()));
  }
  return level;
}

float cost_of(const Polylines& lines) { return level_of(lines).samples(typical_size); }

// A small line gets a tighter tolerance, so that it keeps its shape until it is dropped.
Polylines simplify_all(Polylines lines, float tolerance) {
  for (Polyline& line : lines) {
    line = simplified(line, std::min(tolerance, bounds_of(line).greatest() / 10));
  }
  return lines;
}

// Joins the lines into strokes with no overlaps and no redundant points.
Polylines clean_up(const Polylines& lines, float reach, float tolerance, float least_saving) {
  constexpr float most_pieces = 500'000;  // bounds the time for dense artwork
  const float apart = std::max(reach, length_of(lines) / (2 * most_pieces));
  return simplify_all(join_lines(remove_overlaps(lines, apart, least_saving), 2 * reach),
                      tolerance);
}

// Largest first. Lines of one size are shuffled, so that a field of them thins evenly.
Polylines sort_by_size(Polylines lines) {
  std::vector<std::pair<float, std::size_t>> order;
  order.reserve(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const double shuffle = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0);
    order.emplace_back(-bounds_of(lines[i]).greatest() * static_cast<float>(1 + shuffle / 20), i);
  }
  std::ranges::sort(order);
  Polylines sorted;
  sorted.reserve(lines.size());
  for (const auto& [size, index] : order) sorted.push_back(std::move(lines[index]));
  return sorted;
}

// Collects the levels from progressively simpler candidates.
class LevelBuilder {
 public:
  explicit LevelBuilder(const glm::vec3& extent) : art_{.extent = extent} {}

  float goal() const { return goal_; }
  bool is_done() const { return goal_ < min_cost * cost_step; }

  // How far the levels from now on may lie from a mesh's faces.
  void set_error(float error) { error_ = error; }

  // Adds the strokes as the next level, if they meet the cost goal.
  bool try_add(const Polylines& strokes) {
    const float cost = cost_of(strokes);
    if (strokes.empty() || cost > goal_) return false;
    art_.levels.push_back(level_of(order_lines(strokes)));
    art_.levels.back().error = error_;
    goal_ = cost * cost_step;
    return true;
  }

  // Adds levels by dropping strokes from the end of the list, while those are smaller than
  // `min_size`.
  void add_levels_dropping_small(Polylines& strokes, float min_size, float down_to = min_cost) {
    float cost = cost_of(strokes);
    std::size_t count = strokes.size();
    while (count > 1 && goal_ >= down_to * cost_step &&
           bounds_of(strokes[count - 1]).greatest() < min_size) {
      cost -= cost_of({strokes[--count]});
      if (cost > goal_) continue;
      strokes.resize(count);
      try_add(strokes);
    }
  }

  // The last resort, when nothing more can be merged. Main lines are dropped only to fit a short
  // frame: below that, a cube drawn too fast reads better than half a cube.
  LineArt finish(Polylines strokes) && {
    constexpr float main_line = 0.4F;
    strokes = sort_by_size(std::move(strokes));
    add_levels_dropping_small(strokes, main_line);
    if (goal_ >= short_frame * cost_step) {
      Polylines segments;
      for (const Polyline& stroke : strokes) {
        for (std::size_t i = 1; i < stroke.size(); ++i)
          segments.push_back({stroke[i - 1], stroke[i]});
      }
      segments = sort_by_size(std::move(segments));
      while (segments.size() > 1 && goal_ >= short_frame * cost_step) {
        segments.resize(segments.size() * 19 / 20);
        try_add(join_lines(segments, finest_tolerance));
      }
    }
    return std::move(art_);
  }

 private:
  LineArt art_;
  float goal_ = max_cost;
  float error_ = 0;
};

// Returns the mesh's extent.
glm::vec3 centre_and_scale(Mesh& mesh) {
  const Bounds bounds = bounds_of(mesh.points);
  for (glm::vec3& point : mesh.points) point = (point - bounds.centre()) / bounds.greatest();
  return bounds.extent() / bounds.greatest();
}

}  // namespace

LineArt build_detail_levels(Polylines lines, float grain) {
  constexpr float coarsest_tolerance = 0.02F;
  const Bounds bounds = bounds_of(lines);
  recentre_and_scale(lines, bounds.centre(), glm::vec3(1 / bounds.greatest()));
  LevelBuilder builder(bounds.extent() / bounds.greatest());

  float tolerance = std::min(finest_tolerance, grain / bounds.greatest());
  Polylines strokes = sort_by_size(clean_up(lines, 2.5F * tolerance, tolerance, 20 * tolerance));
  builder.try_add(strokes);
  // Each attempt starts from the last level, not the last attempt, so that errors do not
  // accumulate.
  while (!builder.is_done() && tolerance < coarsest_tolerance) {
    const bool far_off = cost_of(strokes) > max_cost;
    tolerance *= far_off ? 2 : tolerance_step;
    Polylines simpler = simplify_all(strokes, tolerance);
    if (cost_of(simpler) > builder.goal()) {
      simpler =
          sort_by_size(clean_up(simpler, 2 * tolerance, tolerance / 4, jump_equivalent_length));
    }
    const float goal = builder.goal();
    builder.try_add(simpler);
    builder.add_levels_dropping_small(simpler, 6 * tolerance);
    if (far_off || builder.goal() < goal) strokes = std::move(simpler);
  }
  return std::move(builder).finish(simplify_all(std::move(strokes), finest_tolerance));
}

LineArt build_detail_levels(Mesh mesh) {
  LevelBuilder builder(centre_and_scale(mesh));
  if (is_heavy(mesh)) mesh = lightened(triangulated(mesh));

  Polylines strokes;  // of the last level
  // Returns whether there were few enough edges to process.
  const auto try_add = [&](const Polylines& edges, float reach) {
    if (cost_of(edges) > 8 * max_cost) return false;
    Polylines next =
        simplify_all(join_lines(remove_overlaps(edges, std::max(reach, length_of(edges) / 1e6F),
                                                jump_equivalent_length),
                                finest_tolerance / 2),
                     finest_tolerance / 2);
    if (builder.try_add(next) || strokes.empty()) strokes = std::move(next);
    return true;
  };
  const bool is_light = try_add(edges_of(mesh), finest_tolerance);

  // Merging points would crumple a smooth body, but it keeps corners and thin limbs.
  if (is_rounded(mesh)) {
    mesh = merge_close_points(mesh, 8 * finest_tolerance);
    builder.set_error(8 * finest_tolerance);
    // The outermost planes lie half a spacing within the ends, where they do not graze.
    for (const int planes : {41, 31, 23, 17, 13, 11, 9, 7, 5, 3, 1}) {
      const float spacing = 1.0F / static_cast<float>(planes);
      strokes = simplify_all(contours_of(mesh, spacing), 4 * finest_tolerance);
      builder.try_add(strokes);
    }
    return std::move(builder).finish(std::move(strokes));
  }

  constexpr float coarsest_reach = 0.3F;
  constexpr float flat = 0.01F;
  if (is_light) try_add(creases_of(mesh, flat), finest_tolerance);
  for (float reach = 8 * finest_tolerance; !builder.is_done() && reach < coarsest_reach;) {
    mesh = merge_close_points(mesh, reach);
    builder.set_error(reach / 2);
    reach *= try_add(creases_of(mesh, std::min(4 * reach, 0.5F)), reach / 3) ? 1.1F : 1.6F;
  }
  return std::move(builder).finish(std::move(strokes));
}

LineArt build_mesh_art(Mesh mesh) {
  Mesh centred{mesh.points, mesh.corners, mesh.face_ends, mesh.wires};
  centre_and_scale(centred);
  LineArt art = build_detail_levels(std::move(mesh));
  art.solid = make_solid_mesh(triangulated(centred), {});
  return art;
}

}  // namespace animac
