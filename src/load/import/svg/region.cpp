#include "load/import/svg/region.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace animac::svg {
namespace {

// The first pixel whose centre is at or beyond `at`.
int pixel_from(double at, int least, int most) {
  return static_cast<int>(std::clamp<double>(std::ceil(at - 0.5), least, most));
}

}  // namespace

Region::Region(const Shape& shape, const Window& window) : top_(window.top) {
  using Crossing = std::pair<int, int>;  // a column, and the winding added there
  std::vector<std::vector<Crossing>> rows(static_cast<std::size_t>(window.bottom - window.top));
  for (const Polyline& line : shape.lines) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      const glm::dvec3 from = line[i - 1];
      const glm::dvec3 to = line[i];
      const int end = pixel_from(std::max(from.y, to.y), window.top, window.bottom);
      for (int y = pixel_from(std::min(from.y, to.y), window.top, window.bottom); y < end; ++y) {
        const double x = from.x + (to.x - from.x) * (y + 0.5 - from.y) / (to.y - from.y);
        rows[y - top_].emplace_back(pixel_from(x, window.left, window.right),
                                    to.y > from.y ? 1 : -1);
      }
    }
  }
  starts_.reserve(rows.size() + 1);
  for (std::vector<Crossing>& crossings : rows) {
    std::ranges::sort(crossings);
    int turns = 0;
    int left = 0;
    for (const auto& [x, turn] : crossings) {
      if (x > left && (shape.even_odd ? turns % 2 : turns) != 0) runs_.push_back({left, x});
      turns += turn;
      left = x;
    }
    starts_.push_back(runs_.size());
  }
}

std::span<const Region::Run> Region::row(int y) const {
  if (y < top() || y >= bottom()) return {};
  const auto index = static_cast<std::size_t>(y - top_);
  return std::span(runs_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
}

bool Region::contains(const glm::vec3& point) const {
  const std::span<const Run> runs = row(static_cast<int>(std::floor(point.y)));
  const auto x = static_cast<int>(std::floor(point.x));
  const auto run = std::ranges::upper_bound(runs, x, {}, &Run::right);
  return run != runs.end() && run->left <= x;
}

void Region::intersect(const Region& other) {
  std::vector<Run> runs;
  std::vector<std::size_t> starts{0};
  for (int y = top(); y < bottom(); ++y) {
    for (auto ours = row(y), theirs = other.row(y); !ours.empty() && !theirs.empty();) {
      const Run both{std::max(ours[0].left, theirs[0].left),
                     std::min(ours[0].right, theirs[0].right)};
      if (both.left < both.right) runs.push_back(both);
      auto& ended = ours[0].right < theirs[0].right ? ours : theirs;
      ended = ended.subspan(1);
    }
    starts.push_back(runs.size());
  }
  runs_ = std::move(runs);
  starts_ = std::move(starts);
}

}  // namespace animac::svg
