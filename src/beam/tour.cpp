#include "beam/tour.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>

namespace animac {
namespace {

// The eye sees only how far a step goes across the screen. Depth counts a little, so that the beam
// would rather cross at a joint than where one limb passes in front of another.
constexpr float depth_weight = 0.5F;

float squared(const glm::vec3& v) noexcept { return glm::dot(v, v); }

float gap_squared(const Box& a, const Box& b) noexcept {
  return squared(glm::max(glm::max(a.low - b.high, b.low - a.high), 0.0F));
}

// A stroke that marks where another starts, and takes no time.
Stroke start_of(const Stroke& stroke) noexcept {
  Stroke mark{.kind = stroke.kind, .bone = stroke.bone};
  for (const int axis : {0, 1, 2}) mark.path[axis] = {stroke.path[axis].at(-1)};
  return mark;
}

}  // namespace

Tour::Tour(std::size_t most_strokes)
    : loops_(most_strokes / 2), stops_(most_strokes), branches_(most_strokes), laps_(most_strokes / 2) {}

void Tour::join(std::span<const Stroke> loops, const Scene& scene, Strokes& route) noexcept {
  find_loops(loops, scene);
  grow_tree();
  walk(loops, route);
}

void Tour::find_loops(std::span<const Stroke> strokes, const Scene& scene) noexcept {
  loops_.clear();
  for (Index i = 1; i < strokes.size(); ++i) {
    if (strokes[i].kind == Stroke::Kind::jump) continue;
    const glm::vec3 point = strokes[i].point(-1, scene.solids());
    const glm::vec3 stop(scene.lens().project(point), depth_weight * point.z);
    stops_[i] = stop;
    branches_[i] = none;
    if (strokes[i - 1].kind == Stroke::Kind::jump) {
      loops_.push_back({i, i, {stop, stop}, std::numeric_limits<float>::max(), i, i, none});
    }
    Loop& loop = loops_.back();
    loop.end = i + 1;
    loop.box = {glm::min(loop.box.low, stop), glm::max(loop.box.high, stop)};
  }
}

// Prim's algorithm.
void Tour::grow_tree() noexcept {
  for (Index joined = 1; joined < loops_.size(); ++joined) {
    const std::span<Loop> others = loops_.from(joined);
    for (Loop& other : others) approach(loops_[joined - 1], other);
    std::swap(loops_[joined], *std::ranges::min_element(others, {}, &Loop::gap_squared));
    loops_[joined].sibling = std::exchange(branches_[loops_[joined].exit], joined);
  }
}

void Tour::approach(const Loop& joined, Loop& other) const noexcept {
  if (gap_squared(joined.box, other.box) >= other.gap_squared) return;
  for (Index exit = joined.first; exit < joined.end; ++exit) {
    const glm::vec3 stop = stops_[exit];
    if (gap_squared({stop, stop}, other.box) >= other.gap_squared) continue;
    for (Index entry = other.first; entry < other.end; ++entry) {
      if (const float gap = squared(stops_[entry] - stop); gap < other.gap_squared) {
        other.gap_squared = gap;
        other.exit = exit;
        other.entry = entry;
      }
    }
  }
}

void Tour::walk(std::span<const Stroke> strokes, Strokes& route) noexcept {
  const auto enter = [&](Index index) {
    const Loop& loop = loops_[index];
    laps_.push_back({index, loop.entry, loop.end - loop.first});
    route.start_chain();
  };
  route.clear();
  enter(0);
  while (!laps_.empty()) {
    Lap& lap = laps_.back();
    if (lap.left == 0) {
      laps_.pop_back();
      if (!laps_.empty()) route.start_chain();
    } else if (const Index branch = branches_[lap.stroke]; branch != none) {
      branches_[lap.stroke] = loops_[branch].sibling;
      // Two steps in a row each keep their own path: a short cut might leave the figure.
      if (route.back().kind == Stroke::Kind::jump) route.push_back(start_of(strokes[lap.stroke]));
      enter(branch);
    } else {
      route.push_back(strokes[lap.stroke]);
      const Loop& loop = loops_[lap.loop];
      lap.stroke = lap.stroke + 1 == loop.end ? loop.first : lap.stroke + 1;
      --lap.left;
    }
  }
}

}  // namespace animac
