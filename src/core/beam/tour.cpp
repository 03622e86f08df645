#include "core/beam/tour.hpp"

#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>

#include "core/beam/hot.hpp"
#include "core/beam/probe.hpp"

namespace animac {
namespace {

// The eye sees only how far a step goes across the screen. Depth counts a little, so that the beam
// would rather cross at a joint than where one limb passes in front of another.
constexpr float depth_weight = 0.5F;

// A step across the background shows far more than one over skin, so its length on the screen
// counts ten times. Checking for that is slow, and a frame can afford only so much of it.
constexpr float background_weight = 10;
constexpr int most_checks = 900;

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

// The square of the gap between two boxes.
float gap_between(const Box& a, const Box& b) noexcept {
  return squared(glm::max(glm::max(a.low - b.high, b.low - a.high), 0.0F));
}

// Floats that are not negative sort as their bits do, and a compiler will vectorise that.
std::size_t place_of_least(std::span<const float> values) noexcept {
  auto least = std::bit_cast<std::int32_t>(unreached);
  for (const float value : values) least = std::min(least, std::bit_cast<std::int32_t>(value));
  const auto place = std::ranges::find(values, std::bit_cast<float>(least));
  return place == values.end() ? 0 : static_cast<std::size_t>(place - values.begin());
}

}  // namespace

Tour::Tour(const ViewScene& scene, std::size_t max_strokes)
    : scene_(scene),
      loops_(max_strokes),
      bounds_(max_strokes),
      gaps_(max_strokes),
      stops_(max_strokes),
      branches_(max_strokes),
      laps_(max_strokes) {
  sides_.fill(bounds_);
}

ANIMAC_HOT void Tour::join(Drawing& drawing) noexcept {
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
      stops_[i] = {scene_.lens().project(point), depth_weight * point.z};
      branches_[i] = none;
      box = {glm::min(box.low, stops_[i]), glm::max(box.high, stops_[i])};
    }
    loops_.push_back({chain.solid, chain.stroke_kind, chain.first, chain.end, box, unreached,
                      chain.first, chain.first, none, 0, false});
    list(loops_.size() - 1, unreached);
  }
}

void Tour::list(std::size_t loop, float bound) noexcept {
  for (int axis = 0; axis < 3; ++axis) {
    sides_[axis][loop] = loops_[loop].box.low[axis];
    sides_[axis + 3][loop] = loops_[loop].box.high[axis];
  }
  bounds_[loop] = bound;
}

// The square of the gap from a box to those of a run of loops.
std::span<const float> Tour::gaps_from(const Box box, Index first, Index end) noexcept {
  const auto beyond = [&](int axis, std::size_t i) {
    const float gap = positive_part(
        std::max(sides_[axis][i] - box.high[axis], box.low[axis] - sides_[axis + 3][i]));
    return gap * gap;
  };
  for (std::size_t i = first; i < end; ++i) gaps_[i] = beyond(0, i) + beyond(1, i) + beyond(2, i);
  return std::span(gaps_).subspan(first, end - first);
}

// Prim's algorithm. A loop's box gives a lower bound on its step, and its stops are examined only
// once that bound is the least of all.
void Tour::grow_tree() noexcept {
  checks_left_ = most_checks;
  const auto count = static_cast<Index>(loops_.size());
  for (Index joined = 1; joined < count; ++joined) {
    const std::span<float> bounds = std::span(bounds_).subspan(joined, count - joined);
    std::ranges::transform(bounds, gaps_from(loops_[joined - 1].box, joined, count), bounds.begin(),
                           [](float a, float b) { return std::min(a, b); });
    std::size_t next = 0;
    do {
      next = joined + place_of_least(bounds);
    } while (!is_settled(next, joined));

    std::swap(loops_[joined], loops_[next]);
    list(next, bounds_[joined]);
    list(joined, 0);
    loops_[joined].sibling = std::exchange(branches_[loops_[joined].exit], joined);
  }
}

// Whether a loop's bound is its true step from the first `joined`. If not, the bound is raised.
bool Tour::is_settled(std::size_t index, Index joined) noexcept {
  Loop& loop = loops_[index];
  const float bound = bounds_[index];
  for (;;) {
    if (loop.tried < joined) {
      const std::span<const float> gaps = gaps_from(loop.box, loop.tried, joined);
      const std::size_t nearest = place_of_least(gaps);  // first, since it rules out the most
      approach(loops_[loop.tried + nearest], loop);
      for (std::size_t i = 0; i < gaps.size(); ++i) {
        if (gaps[i] < loop.gap_squared && i != nearest) [[unlikely]]
          approach(loops_[loop.tried + i], loop);
      }
      loop.tried = joined;
    }
    bounds_[index] = loop.gap_squared;
    if (loop.gap_squared > bound) return false;
    if (loop.needs_check || !leaves_figure(loop.exit, loop.entry)) return true;
    loop.needs_check = true;
    loop.gap_squared = squared_over_background(stops_[loop.entry] - stops_[loop.exit]);
    loop.tried = 0;
  }
}

void Tour::approach(const Loop& joined, Loop& other) noexcept {
  for (Index exit = joined.first; exit < joined.end; ++exit) {
    const glm::vec3 stop = stops_[exit];
    if (gap_between({stop, stop}, other.box) >= other.gap_squared) continue;
    for (Index entry = other.first; entry < other.end; ++entry) {
      float gap = squared(stops_[entry] - stop);
      if (gap >= other.gap_squared) continue;
      if (other.needs_check && (checks_left_ == 0 || leaves_figure(exit, entry))) {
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
    scene_.near(spot, spot, [&](const Solid& solid) {
      covered = covered || covers(solid, spot, scene_.lens());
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
    // Continue to the next branch. The chain may be empty, and then makes the beam touch the stop
    // between two steps: a short cut might leave the figure.
    const Index first = lap.stroke;
    while (lap.left > 0 && lap.stroke < loop.end && branches_[lap.stroke] == none) {
      ++lap.stroke;
      --lap.left;
    }
    chains.push_back({loop.solid, first, lap.stroke, loop.stroke_kind});
    if (lap.stroke == loop.end) {
      lap.stroke = loop.first;
    } else if (const Index branch = branches_[lap.stroke]; branch != none) {
      branches_[lap.stroke] = loops_[branch].sibling;
      enter(branch);
    }
  }
}

}  // namespace animac
