#include "core/beam/mesh/triangle_grid.hpp"

#include <glm/common.hpp>
#include <numeric>

#include "core/beam/hot.hpp"
#include "core/beam/mesh/line_point.hpp"

namespace animac {
namespace {

constexpr int finest_grid = 128;
constexpr std::size_t entries_per_triangle = 12;

// Bounds a frame's time where thousands of triangles overlap. Past it, nothing more is hidden.
constexpr std::int64_t most_triangle_tests = 4'000'000;

// Five bounds are packed in a word, each under a spare bit. One subtraction then compares them all:
// a spare bit survives unless its bound had to borrow.
constexpr int step_bits = 11;
constexpr int last_step = (1 << step_bits) - 1;

constexpr std::uint64_t pack_bounds(const std::array<int, 5>& bounds) noexcept {
  std::uint64_t word = 0;
  for (const int bound : bounds) word = word << (step_bits + 1) | static_cast<std::uint64_t>(bound);
  return word;
}

// So are two flags, for an entry in the first of its triangle's rows, or of its columns. A query
// asks for them past its own first, and so meets each triangle once.
constexpr std::uint64_t in_first_row = std::uint64_t{1} << 60U;
constexpr std::uint64_t in_first_column = std::uint64_t{1} << 62U;
constexpr std::uint64_t spare_bits =
    pack_bounds({1, 1, 1, 1, 1}) << step_bits | (in_first_row | in_first_column) << 1U;

}  // namespace

TriangleGrid::TriangleGrid(std::size_t max_triangles)
    : triangles_(max_triangles),
      boxes_(max_triangles),
      steps_(max_triangles),
      reaches_(max_triangles),
      starts_(max_triangles > 0 ? finest_grid * finest_grid + 1 : 0),
      entries_(entries_per_triangle * max_triangles + starts_.size()),
      bounds_(entries_.size()) {}

inline TriangleGrid::Tests TriangleGrid::Triangle::tests(const glm::vec3& point,
                                                         float slack) const noexcept {
  // A line that runs exactly behind an edge must be inside one of its triangles.
  constexpr float overlap = 1e-9F;
  Tests all{overlap, overlap, overlap, per_z * (point.z - z) - slack};
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i] += per_x[i] * (point.x - x[i]) + per_y[i] * (point.y - y[i]);
  return all;
}

void TriangleGrid::clear() noexcept {
  triangles_.clear();
  box_ = {glm::vec3(1e9F), glm::vec3(-1e9F)};
  tests_left_ = most_triangle_tests;
}

void TriangleGrid::add(const glm::vec3& a, glm::vec3 b, glm::vec3 c, std::uint32_t bone) noexcept {
  const glm::vec3 low = glm::min(a, glm::min(b, c));
  const glm::vec3 high = glm::max(a, glm::max(b, c));
  glm::vec3 normal = glm::cross(b - a, c - a);
  if (!(std::abs(normal.z) > 1e-14F && low.x < 1 && low.y < 1 && high.x > -1 && high.y > -1) ||
      triangles_.room() == 0)
    return;
  if (normal.z < 0) std::swap(b, c);
  normal *= std::copysign(1 / glm::length(normal), normal.z);
  boxes_[triangles_.size()] = {low, high};
  triangles_.append() = {{a.x, b.x, c.x, a.x},
                         {a.y, b.y, c.y, a.y},
                         {a.y - b.y, b.y - c.y, c.y - a.y, -normal.x},
                         {b.x - a.x, c.x - b.x, a.x - c.x, -normal.y},
                         a.z,
                         -normal.z,
                         bone};
  box_ = {glm::min(box_.low, low), glm::max(box_.high, high)};
}

void TriangleGrid::add_clipped(const std::array<glm::vec3, 3>& corners, const Lens& lens,
                               std::uint32_t bone) noexcept {
  std::array<glm::vec3, 4> kept{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const glm::vec3& from = corners[i];
    const glm::vec3& to = corners[(i + 1) % 3];
    const float here = before_near_plane(from, lens);
    const float there = before_near_plane(to, lens);
    if (here > 0) kept[count++] = to_screen_space(from, lens);
    if ((here > 0) != (there > 0))
      kept[count++] = to_screen_space(glm::mix(from, to, here / (here - there)), lens);
  }
  for (std::size_t i = 2; i < count; ++i) add(kept[0], kept[i - 1], kept[i], bone);
}

inline TriangleGrid::Steps TriangleGrid::steps_of(const Box& box) const noexcept {
  const auto step = [&](const glm::vec3& at, int axis) {
    return static_cast<int>(
        std::min(float{last_step}, std::max(0.0F, (at[axis] - box_.low[axis]) * per_width_[axis])));
  };
  return {{step(box.low, 0), step(box.low, 1), step(box.low, 2)},
          {step(box.high, 0), step(box.high, 1), step(box.high, 2)}};
}

inline TriangleGrid::Cells TriangleGrid::cells_of(const Steps& steps) const noexcept {
  const auto place = [&](int step) { return step * side_ >> step_bits; };
  return {place(steps.low.x), place(steps.low.y), place(steps.high.x), place(steps.high.y)};
}

bool TriangleGrid::fits(int side) noexcept {
  side_ = side;
  std::size_t count = 0;
  for (std::size_t i = 0; i < triangles_.size(); ++i) {
    reaches_[i] = cells_of(steps_[i]);
    count += reaches_[i].count();
  }
  return count <= entries_.size();
}

// A counting sort. Large triangles reach into many cells, so they may need a coarser grid.
void TriangleGrid::finish() noexcept {
  if (triangles_.empty()) return;
  box_.low = glm::max(box_.low, {-1, -1, -1e9F});
  box_.high = glm::min(box_.high, {1, 1, 1e9F});
  per_width_ = float{last_step} / glm::max(box_.high - box_.low, 1e-6F);
  for (std::size_t i = 0; i < triangles_.size(); ++i) steps_[i] = steps_of(boxes_[i]);
  int side = std::min(4 + static_cast<int>(std::sqrt(0.3 * static_cast<double>(triangles_.size()))),
                      finest_grid);
  while (!fits(side)) side = (side + 1) / 2;

  const auto each_cell = [&](const Cells reach, auto visit) {
    for (int row = reach.bottom; row <= reach.top; ++row) {
      for (int column = reach.left; column <= reach.right; ++column)
        visit(starts_[cell(column, row)], (row == reach.bottom ? in_first_row : 0) |
                                              (column == reach.left ? in_first_column : 0));
    }
  };
  const std::span<std::uint32_t> starts = std::span(starts_).first(cell(0, side_) + 1);
  std::ranges::fill(starts, 0);
  for (std::size_t i = 0; i < triangles_.size(); ++i)
    each_cell(reaches_[i], [](std::uint32_t& start, std::uint64_t /*flags*/) { ++start; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::uint32_t i = 0; i < triangles_.size(); ++i) {
    const auto [low, high] = steps_[i];
    const std::uint64_t bounds =
        spare_bits | pack_bounds({high.x, high.y, high.z, last_step - low.x, last_step - low.y});
    each_cell(reaches_[i], [&](std::uint32_t& start, std::uint64_t flags) {
      const std::uint32_t entry = --start;
      entries_[entry] = i;
      bounds_[entry] = bounds | flags;
    });
  }
}

bool TriangleGrid::may_hide(const Box& box, const Lens& lens) const noexcept {
  return box.low.x < box_.high.x && box.low.y < box_.high.y && box.high.x > box_.low.x &&
         box.high.y > box_.low.y && box.low.z * lens.magnification(box.low.z) < box_.high.z;
}

// Offers the triangles that may lie before a box, until `visit` returns true. They are gathered
// first with no branch, since which ones pass is hard to predict.
template <class Visit>
bool TriangleGrid::any_near(const Box& space, Filter filter, Visit visit) noexcept {
  if (tests_left_ < 0 || !may_hide(space, {})) return false;
  const auto [low, high] = steps_of(space);
  const Cells reach = cells_of({low, high});
  const std::uint64_t bounds =
      pack_bounds({low.x, low.y, low.z, last_step - high.x, last_step - high.y});
  std::array<std::uint32_t, 32> found;
  std::size_t count = 0;
  const auto offer = [&] {
    return std::ranges::any_of(
        std::span(found).first(std::exchange(count, 0)), [&](std::uint32_t i) {
          return (triangles_[i].bone == filter.bone ? filter.own : filter.others) &&
                 visit(triangles_[i]);
        });
  };
  for (int row = reach.bottom; row <= reach.top; ++row) {
    const std::uint32_t first = starts_[cell(reach.left, row)];
    const std::uint32_t end = starts_[cell(reach.right, row) + 1];
    const std::uint32_t second_column = starts_[cell(reach.left, row) + 1];
    const std::uint64_t in_row = bounds | (row > reach.bottom ? in_first_row : 0);
    tests_left_ -= end - first;
    for (std::uint32_t entry = first; entry < end; ++entry) {
      const std::uint64_t wanted =
          in_row + in_first_column * static_cast<std::uint64_t>(entry >= second_column);
      found[count] = entries_[entry];
      count += ((bounds_[entry] - wanted) & spare_bits) == spare_bits ? 1 : 0;
      if (count == found.size() && offer()) return true;
    }
  }
  return offer();
}

bool TriangleGrid::hides(const glm::vec3& point, float slack, Filter filter) noexcept {
  return any_near({point + glm::vec3(0, 0, slack), point}, filter, [&](const Triangle& triangle) {
    return std::ranges::min(triangle.tests(point, slack)) > 0;
  });
}

ANIMAC_HOT void TriangleGrid::cut_hidden(const glm::vec3& from, const glm::vec3& to, float slack,
                                         Filter filter, Intervals& visible) noexcept {
  const Box box{glm::min(from, to) + glm::vec3(0, 0, slack), glm::max(from, to)};
  any_near(box, filter, [from, to, slack, &visible](const Triangle& triangle) {
    const Tests start = triangle.tests(from, slack), end = triangle.tests(to, slack);
    int misses = 0;
    for (std::size_t i = 0; i < start.size(); ++i)
      misses |= std::max(start[i], end[i]) <= 0 ? 1 : 0;
    if (misses != 0) return false;
    // Which sides it crosses is hard to predict, so this has no branch.
    Tests enters{}, leaves{};
    for (std::size_t i = 0; i < start.size(); ++i) {
      const float per_span = 1 / (std::abs(start[i]) + std::abs(end[i]) + 1e-30F);
      enters[i] = std::max(-start[i], 0.0F) * per_span;
      leaves[i] = 1 - std::max(-end[i], 0.0F) * per_span;
    }
    const Interval hidden{std::max(std::max(enters[0], enters[1]), std::max(enters[2], enters[3])),
                          std::min(std::min(leaves[0], leaves[1]), std::min(leaves[2], leaves[3]))};
    if (!(hidden.from < hidden.to)) return false;
    visible.cut(hidden);
    return visible.empty();
  });
}

}  // namespace animac
