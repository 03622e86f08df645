#include "load/import/detail_levels.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>
#include <span>
#include <utility>

#include "load/import/join_lines.hpp"
#include "load/import/line_order.hpp"
#include "load/import/solid/solid_mesh_builder.hpp"
#include "load/import/solid/triangulation.hpp"

namespace animac {
namespace {

// Costs are in samples, for artwork of this size on the screen.
constexpr float typical_size = 1.5F;
constexpr float max_cost = 100'000;              // several times the longest frame
constexpr float short_frame = 900;               // what 48 kHz leaves for drawing
constexpr float jump_equivalent_length = 0.06F;  // drawn in about the time of one jump

// How many levels to make, and how hard to work on each.
struct DetailEffort {
  float max_cost, min_cost;
  float cost_step;  // the most a level costs, relative to the last
  float tolerance_step;
  float most_pieces;  // bounds the time for dense artwork
  std::size_t order_trials;
  // Past this tolerance, levels are made only down to this cost.
  float rough_tolerance, rough_min_cost;
};
constexpr DetailEffort still_effort{max_cost, 150, 0.84F, 1.2F, 500'000, thorough_trials, 1, 150};
// Rough levels differ from one drawing to the next, and so flicker. Drawing too fast looks better.
constexpr DetailEffort film_effort{16'000, 400, 0.8F, 1.6F, 10'000, 1000, 0.005F, 2 * short_frame};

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
Polylines clean_up(const Polylines& lines, float reach, float tolerance, float least_saving,
                   float most_pieces) {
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
  explicit LevelBuilder(const glm::vec3& extent, const DetailEffort& effort = still_effort)
      : art_{.extent = extent}, effort_(effort), goal_(effort.max_cost) {}

  float goal() const { return goal_; }
  bool is_done() const { return goal_ < effort_.min_cost * effort_.cost_step; }

  void stop_at(float cost) { effort_.min_cost = cost; }

  // How far the levels from now on may lie from a mesh's faces.
  void set_error(float error) { error_ = error; }

  // Adds the strokes as the next level, if they meet the cost goal.
  bool try_add(const Polylines& strokes) {
    const float cost = cost_of(strokes);
    if (strokes.empty() || cost > goal_) return false;
    art_.levels.push_back(level_of(order_lines(strokes, effort_.order_trials)));
    art_.levels.back().error = error_;
    goal_ = cost * effort_.cost_step;
    return true;
  }

  // Adds levels by dropping strokes from the end of the list, while those are smaller than
  // `min_size`.
  void add_levels_dropping_small(Polylines& strokes, float min_size) {
    float cost = cost_of(strokes);
    std::size_t count = strokes.size();
    while (count > 1 && !is_done() && bounds_of(strokes[count - 1]).greatest() < min_size) {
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
    stop_at(std::max(effort_.min_cost, short_frame));
    if (!is_done()) {
      Polylines segments;
      for (const Polyline& stroke : strokes) {
        for (std::size_t i = 1; i < stroke.size(); ++i)
          segments.push_back({stroke[i - 1], stroke[i]});
      }
      segments = sort_by_size(std::move(segments));
      while (segments.size() > 1 && !is_done()) {
        segments.resize(segments.size() * 19 / 20);
        try_add(join_lines(segments, finest_tolerance));
      }
    }
    return std::move(art_);
  }

 private:
  LineArt art_;
  DetailEffort effort_;
  float goal_;
  float error_ = 0;
};

// Returns the mesh's extent.
glm::vec3 centre_and_scale(Mesh& mesh) {
  const Bounds bounds = bounds_of(mesh.points);
  for (glm::vec3& point : mesh.points) point = (point - bounds.centre()) / bounds.greatest();
  return bounds.extent() / bounds.greatest();
}

LineArt levels_of_lines(const Polylines& lines, const glm::vec3& extent, float tolerance,
                        const DetailEffort& effort) {
  constexpr float coarsest_tolerance = 0.02F;
  LevelBuilder builder(extent, effort);
  Polylines strokes = sort_by_size(
      clean_up(lines, 2.5F * tolerance, tolerance, 20 * tolerance, effort.most_pieces));
  builder.try_add(strokes);
  // Each attempt starts from the last level, not the last attempt, so that errors do not
  // accumulate.
  while (!builder.is_done() && tolerance < coarsest_tolerance) {
    const bool far_off = cost_of(strokes) > effort.max_cost;
    tolerance *= far_off ? 2 : effort.tolerance_step;
    if (tolerance > effort.rough_tolerance) builder.stop_at(effort.rough_min_cost);
    if (builder.is_done()) break;
    Polylines simpler = simplify_all(strokes, tolerance);
    if (cost_of(simpler) > builder.goal()) {
      simpler = sort_by_size(clean_up(simpler, 2 * tolerance, tolerance / 4, jump_equivalent_length,
                                      effort.most_pieces));
    }
    const float goal = builder.goal();
    builder.try_add(simpler);
    builder.add_levels_dropping_small(simpler, 6 * tolerance);
    if (far_off || builder.goal() < goal) strokes = std::move(simpler);
  }
  return std::move(builder).finish(simplify_all(std::move(strokes), finest_tolerance));
}

// A frame begins halfway through the jump to its first path. Choosing the jump nearest the page's
// centre keeps small the step from one drawing to the next, which would ring.
void start_near_centre(LineArt::Level& level) {
  std::uint32_t start = 0;
  float least = glm::length(level.points.back() + level.points.front());
  for (const std::uint32_t end : std::span(level.ends).first(level.ends.size() - 1)) {
    if (const float off = glm::length(level.points[end - 1] + level.points[end]); off < least) {
      least = off;
      start = end;
    }
  }
  const auto count = static_cast<std::uint32_t>(level.points.size());
  std::ranges::rotate(level.points, level.points.begin() + start);
  for (std::uint32_t& end : level.ends) end = end > start ? end - start : end + count - start;
  std::ranges::sort(level.ends);
}

}  // namespace

LineArt build_detail_levels(Polylines lines, float grain) {
  const Bounds bounds = bounds_of(lines);
  recentre_and_scale(lines, bounds.centre(), glm::vec3(1 / bounds.greatest()));
  return levels_of_lines(lines, bounds.extent() / bounds.greatest(),
                         std::min(finest_tolerance, grain / bounds.greatest()), still_effort);
}

LineArt build_film_levels(Polylines lines) {
  LineArt art = levels_of_lines(simplify_all(std::move(lines), finest_tolerance / 2), {1, 1, 0},
                                2 * finest_tolerance, film_effort);
  for (LineArt::Level& level : art.levels) {
    start_near_centre(level);
    level.points.shrink_to_fit();
  }
  if (art.levels.empty()) art.levels.emplace_back();
  return art;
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
