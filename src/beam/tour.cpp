#include "beam/tour.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>

#include "beam/probe.hpp"

namespace animac {
namespace {

// The eye sees only how far a step goes across the screen. Depth counts a little, so that the beam
// would rather cross at a joint than where one limb passes in front of another.
constexpr float depth_weight = 0.5F;

// A step across the background shows far more than one over skin, so its length on the screen
// counts ten times. Checking for that is slow, and a frame can afford only so much of it.
constexpr float background_weight = 10;
constexpr int most_checks = 600;

constexpr float unreached = std::numeric_limits<float>::max();

bool covers(const Solid& solid, const glm::vec2& spot, const Lens& lens) noexcept {
  const Box& box = solid.box;
  if (spot.x < box.low.x || spot.y < box.low.y || spot.x > box.high.x || spot.y > box.high.y) {
    return false;
  }
  const float behind = box.low.z - 2 * ray_lift;
  return meets(solid, {(spot - lens.pan) / lens.magnification(behind), behind}, lens);
}

float squared(const glm::vec3& v) noexcept { return glm::dot(v, v); }

float squared_over_background(const glm::vec3& step) noexcept {
  return squared({background_weight * glm::vec2(step), step.z});
}

// Whether the square of the gap between two boxes is less than `limit`.
inline bool within(const Box& a, const Box& b, float limit) noexcept {
  for (int axis = 0; axis < 3; ++axis) {
    const float gap =
        positive_part(std::max(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis]));
    limit -= gap * gap;
  }
  return limit > 0;
}

}  // namespace

Tour::Tour(const Tableau& tableau, std::size_t most_strokes)
    : tableau_(tableau),
      loops_(most_strokes),
      stops_(most_strokes),
      branches_(most_strokes),
      laps_(most_strokes) {}

void Tour::join(Drawing& drawing) noexcept {
  find_loops(drawing);
  grow_tree();
  walk(drawing.chains);
}

void Tour::find_loops(const Drawing& drawing) noexcept {
  loops_.clear();
  for (const Chain& chain : drawing.chains) {
    Box box{glm::vec3(unreached), glm::vec3(-unreached)};
    for (Index i = chain.first; i < chain.end; ++i) {
      const glm::vec3 point = drawing.strokes[i].point(-1, *chain.solid);
      stops_[i] = {tableau_.lens().project(point), depth_weight * point.z};
      branches_[i] = none;
      box = {glm::min(box.low, stops_[i]), glm::max(box.high, stops_[i])};
    }
    loops_.push_back({chain.solid, chain.ink, chain.first, chain.end, box, unreached, chain.first,
                      chain.first, none, false});
  }
}

// Prim's algorithm.
void Tour::grow_tree() noexcept {
  checks_left_ = most_checks;
  for (Index joined = 1; joined < loops_.size(); ++joined) {
    const std::span<Loop> others = loops_.from(joined);
    const auto try_from = [&](const Loop& loop, Loop& other) {
      if (within(loop.box, other.box, other.gap_squared)) approach(loop, other);
    };
    auto next = others.begin();
    float least = unreached;
    for (auto other = others.begin(); other != others.end(); ++other) {
      try_from(loops_[joined - 1], *other);
      if (other->gap_squared >= least) continue;
      least = other->gap_squared;
      next = other;
    }

    const auto nearest = [&] { return std::ranges::min_element(others, {}, &Loop::gap_squared); };
    for (; !next->wary && leaves_figure(next->exit, next->entry); next = nearest()) {
      next->wary = true;
      next->gap_squared = squared_over_background(stops_[next->entry] - stops_[next->exit]);
      for (Index i = 0; i < joined; ++i) try_from(loops_[i], *next);
    }
    std::iter_swap(others.begin(), next);
    loops_[joined].sibling = std::exchange(branches_[loops_[joined].exit], joined);
  }
}

void Tour::approach(const Loop& joined, Loop& other) noexcept {
  for (Index exit = joined.first; exit < joined.end; ++exit) {
    const glm::vec3 stop = stops_[exit];
    if (!within({stop, stop}, other.box, other.gap_squared)) continue;
    for (Index entry = other.first; entry < other.end; ++entry) {
      float gap = squared(stops_[entry] - stop);
      if (gap >= other.gap_squared) continue;
      if (other.wary && (checks_left_ == 0 || leaves_figure(exit, entry))) {
        gap = squared_over_background(stops_[entry] - stop);
      }
      if (gap >= other.gap_squared) continue;
      other.gap_squared = gap;
      other.exit = exit;
      other.entry = entry;
    }
  }
}

bool Tour::leaves_figure(Index exit, Index entry) noexcept {
  constexpr float stride = 0.014F;  // a gap narrower than this is not seen as one
  constexpr float most_strides = 8;
  const glm::vec2 from = stops_[exit];
  const glm::vec2 to = stops_[entry];
  const float strides = std::min(std::ceil(glm::distance(from, to) / stride), most_strides);
  if (strides < 2 || checks_left_ == 0) return false;
  --checks_left_;
  for (int i = 1; i < static_cast<int>(strides); ++i) {
    const glm::vec2 spot = glm::mix(from, to, static_cast<float>(i) / strides);
    bool covered = false;
    tableau_.near(spot, spot, [&](const Solid& solid) {
      covered = covered || covers(solid, spot, tableau_.lens());
    });
    if (!covered) return true;
  }
  return false;
}

void Tour::walk(BoundedVector<Chain>& chains) noexcept {
  const auto enter = [&](Index loop) {
    laps_.push_back({loop, loops_[loop].entry, loops_[loop].end - loops_[loop].first});
  };
  chains.clear();
  enter(0);
  while (!laps_.empty()) {
    Lap& lap = laps_.back();
    const Loop& loop = loops_[lap.loop];
    if (lap.left == 0) {
      laps_.pop_back();
      continue;
    }
    // On to the next branch. That may be no way at all, and the empty chain then makes the beam
    // touch the stop between two steps: a short cut might leave the figure.
    const Index first = lap.stroke;
    while (lap.left > 0 && lap.stroke < loop.end && branches_[lap.stroke] == none) {
      ++lap.stroke;
      --lap.left;
    }
    chains.push_back({loop.solid, first, lap.stroke, loop.ink});
    if (lap.stroke == loop.end) {
      lap.stroke = loop.first;
    } else if (const Index branch = branches_[lap.stroke]; branch != none) {
      branches_[lap.stroke] = loops_[branch].sibling;
      enter(branch);
    }
  }
}

}  // namespace animac
