#pragma once

#include "core/base/bounded_vector.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/mesh/line_point.hpp"

namespace animac {

// Unbroken lines in screen space.
class Runs {
 public:
  // No segment is longer on the screen.
  static constexpr float longest_step = 0.04F;

  struct Run {
    std::uint32_t first, end;
    float length;  // on the screen
  };

  explicit Runs(std::size_t max_points) : points_(max_points), runs_(max_points / 2) {}

  void clear() noexcept {
    points_.clear();
    runs_.clear();
  }

  // Continues the last run if it ends at `from`. Points too close to tell apart are left out.
  // `length` is the segment's, on the screen.
  void add(const LinePoint& from, const LinePoint& to, float length) noexcept {
    constexpr float finest = 0.012F;
    if (is_full()) return;
    if (runs_.empty() || !coincide(points_.back(), from)) {
      runs_.push_back({static_cast<std::uint32_t>(points_.size()), 0, 0});
      points_.push_back(from);
    } else if (length < finest &&
               distance_2d(points_[points_.size() - 2].at, from.at) + length < finest) {
      points_.pop_back();
    }
    points_.push_back(to);
    runs_.back().end = static_cast<std::uint32_t>(points_.size());
    runs_.back().length += length;
  }
  void add(const LinePoint& from, const LinePoint& to) noexcept {
    add(from, to, distance_2d(from.at, to.at));
  }

  // Where a closed line happens to start must not split a run, whose length decides if it is drawn.
  // So if the last run leads into this one, it takes it over, and leaves it with no length.
  void close_up(std::size_t first_run, PacedYield& paced) noexcept {
    if (runs_.size() < first_run + 2) return;
    const MeshLine first = line(runs_[first_run]);
    if (!coincide(first.front(), points_.back())) return;
    for (std::size_t i = 1; i < first.size(); ++i) {
      add(first[i - 1], first[i]);
      paced.after(15);
    }
    runs_[first_run].length = 0;
  }

  // Nothing may be added after this.
  void put_longest_first(PacedYield& paced) noexcept {
    std::ranges::sort(runs_, [&](const Run& a, const Run& b) {
      paced.after(5);
      return std::pair(-a.length, a.first) < std::pair(-b.length, b.first);
    });
  }

  bool is_full() const noexcept { return points_.room() < 2; }
  std::span<const Run> runs() const noexcept { return runs_; }
  MeshLine line(const Run& run) const noexcept {
    return {points_.begin() + run.first, run.end - run.first};
  }

 private:
  static bool coincide(const LinePoint& a, const LinePoint& b) noexcept {
    return glm::dot(a.at - b.at, a.at - b.at) < 1e-10F;
  }

  BoundedVector<LinePoint> points_;
  BoundedVector<Run> runs_;
};

}  // namespace animac
