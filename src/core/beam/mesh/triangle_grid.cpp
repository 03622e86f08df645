#include "core/beam/mesh/triangle_grid.hpp"

#include <glm/common.hpp>
#include <numeric>

#include "core/beam/mesh/line_point.hpp"

namespace animac {
namespace {

constexpr int finest_grid = 128;
constexpr std::size_t entries_per_triangle = 12;

// Bounds a frame's time where thousands of triangles overlap. Past it, nothing more is hidden.
constexpr std::int64_t most_triangle_tests = 4'000'000;

}  // namespace

TriangleGrid::TriangleGrid(std::size_t max_triangles)
    : triangles_(max_triangles),
      reaches_(max_triangles),
      starts_(max_triangles > 0 ? finest_grid * finest_grid + 1 : 0),
      entries_(entries_per_triangle * max_triangles + starts_.size()),
      last_queries_(max_triangles) {}

float TriangleGrid::Triangle::depth_of(const glm::vec3& point) const noexcept {
  return offset - glm::dot(normal, point);
}

float TriangleGrid::Triangle::inside(std::size_t side, const glm::vec2& point) const noexcept {
  return cross_2d(corners[side == 2 ? 0 : side + 1] - corners[side], point - corners[side]);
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
  if (!(std::abs(normal.z) > 1e-14F && low.x < 1 && low.y < 1 && high.x > -1 && high.y > -1))
    return;
  if (normal.z < 0) std::swap(b, c);
  normal *= std::copysign(1 / glm::length(normal), normal.z);
  triangles_.push_back({low, high, high.z, bone, normal, glm::dot(normal, a), {a, b, c}});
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

TriangleGrid::Cells TriangleGrid::cells_of(glm::vec2 low, glm::vec2 high) const noexcept {
  const float last = static_cast<float>(side_) - 0.5F;
  const auto place = [&](float value, int axis) {
    return static_cast<int>(
        std::min(last, std::max(0.0F, (value - box_.low[axis]) * per_width_[axis])));
  };
  return {place(low.x, 0), place(low.y, 1), place(high.x, 0), place(high.y, 1)};
}

bool TriangleGrid::fits(int side) noexcept {
  side_ = side;
  per_width_ = static_cast<float>(side) / glm::max(glm::vec2(box_.high - box_.low), 1e-6F);
  std::size_t count = 0;
  for (std::size_t i = 0; i < triangles_.size(); ++i) {
    reaches_[i] = cells_of(triangles_[i].low, triangles_[i].high);
    count += reaches_[i].count();
  }
  return count <= entries_.size();
}

// A counting sort. Large triangles reach into many cells, so they may need a coarser grid.
void TriangleGrid::finish() noexcept {
  if (triangles_.empty()) return;
  query_ = 0;
  std::fill_n(last_queries_.begin(), triangles_.size(), 0);
  box_.low = glm::max(box_.low, {-1, -1, -1e9F});
  box_.high = glm::min(box_.high, {1, 1, 1e9F});
  int side = std::min(4 + static_cast<int>(std::sqrt(0.7 * static_cast<double>(triangles_.size()))),
                      finest_grid);
  while (!fits(side)) side = (side + 1) / 2;

  const auto each_entry = [&](auto visit) {
    for (std::uint32_t i = 0; i < triangles_.size(); ++i) {
      const Cells reach = reaches_[i];
      for (int row = reach.bottom; row <= reach.top; ++row) {
        for (int column = reach.left; column <= reach.right; ++column)
          visit(starts_[cell(column, row)], i);
      }
    }
  };
  const std::span<std::uint32_t> starts = std::span(starts_).first(cell(0, side_) + 1);
  std::ranges::fill(starts, 0);
  each_entry([](std::uint32_t& start, std::uint32_t /*triangle*/) { ++start; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  each_entry([&](std::uint32_t& start, std::uint32_t triangle) { entries_[--start] = triangle; });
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
  const Box box = space;
  const Cells reach = cells_of(box.low, box.high);
  const std::uint32_t query = ++query_;
  std::array<const Triangle*, 32> found;
  std::size_t count = 0;
  const auto offer = [&] {
    return std::ranges::any_of(
        std::span(found).first(std::exchange(count, 0)), [&](const Triangle* near) {
          return (near->bone == filter.bone ? filter.own : filter.others) && visit(*near);
        });
  };
  for (int row = reach.bottom; row <= reach.top; ++row) {
    const std::uint32_t first = starts_[cell(reach.left, row)];
    const std::uint32_t end = starts_[cell(reach.right, row) + 1];
    tests_left_ -= end - first;
    for (const std::uint32_t i : std::span(entries_).subspan(first, end - first)) {
      const Triangle& triangle = triangles_[i];
      const glm::vec2 across =
          glm::min(triangle.high - glm::vec2(box.low), glm::vec2(box.high) - triangle.low);
      const bool overlaps = std::min(std::min(across.x, across.y), triangle.top - box.low.z) >= 0;
      const bool is_new = std::exchange(last_queries_[i], query) != query;
      found[count] = &triangle;
      count += static_cast<std::size_t>(overlaps) & static_cast<std::size_t>(is_new);
      if (count == found.size() && offer()) return true;
    }
  }
  return offer();
}

bool TriangleGrid::hides(const glm::vec3& point, float slack, Filter filter) noexcept {
  return any_near({point + glm::vec3(0, 0, slack), point}, filter, [&](const Triangle& triangle) {
    return triangle.depth_of(point) > slack &&
           std::min({triangle.inside(0, point), triangle.inside(1, point),
                     triangle.inside(2, point)}) >= -1e-9F;
  });
}

void TriangleGrid::cut_hidden(const glm::vec3& from, const glm::vec3& to, float slack,
                              Filter filter, Intervals& visible) noexcept {
  // A line that runs exactly behind an edge must be inside one of its triangles.
  constexpr float overlap = 1e-9F;
  const Box box{glm::min(from, to) + glm::vec3(0, 0, slack), glm::max(from, to)};
  any_near(box, filter, [&](const Triangle& triangle) {
    const auto tests = [&](const glm::vec3& point) {
      return std::array{triangle.depth_of(point) - slack, triangle.inside(0, point) + overlap,
                        triangle.inside(1, point) + overlap, triangle.inside(2, point) + overlap};
    };
    const std::array start = tests(from), end = tests(to);
    float least = 1;
    for (std::size_t i = 0; i < start.size(); ++i)
      least = std::min(least, std::max(start[i], end[i]));
    if (least <= 0) return false;
    Interval hidden;
    for (std::size_t i = 0; i < start.size(); ++i) {
      if (!hidden.keep_positive(start[i], end[i])) return false;
    }
    visible.cut(hidden);
    return visible.empty();
  });
}

}  // namespace animac
