#include "load/import/line_order.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <span>
#include <utility>

#include "load/import/kd_tree.hpp"

namespace animac {
namespace {

// One line's place in the route.
struct RouteStop {
  std::size_t line;
  std::size_t start;  // the point at which the beam enters
  glm::vec3 in, out;
};

class RouteOptimizer {
 public:
  RouteOptimizer(const Polylines& lines, std::size_t trials_per_pass) : lines_(lines) {
    constexpr int most_passes = 8;
    take_nearest_first();
    // Every pair is tried in a route that a frame could hold, and near pairs in a longer one.
    window_ = std::max<std::size_t>(8, trials_per_pass / stops_.size());
    for (int pass = 0; pass < most_passes && improved_; ++pass) {
      improved_ = false;
      reverse_stretches();
      move_single_stops();
      choose_starts();
    }
  }

  Polylines lines() const {
    Polylines ordered;
    ordered.reserve(stops_.size());
    for (const RouteStop& stop : stops_) {
      Polyline& line = ordered.emplace_back(lines_[stop.line]);
      if (is_closed(line)) {
        line.pop_back();
        std::ranges::rotate(line, line.begin() + static_cast<std::ptrdiff_t>(stop.start));
        line.push_back(line.front());
      } else if (stop.start > 0) {
        std::ranges::reverse(line);
      }
    }
    return ordered;
  }

 private:
  static float jump(const glm::vec3& from, const glm::vec3& to) { return glm::distance(from, to); }

  RouteStop stop_at(std::size_t index, std::size_t start) const {
    const Polyline& line = lines_[index];
    return {index, start, line[start], line[is_closed(line) ? start : line.size() - 1 - start]};
  }
  void turn(RouteStop& stop) const {
    const Polyline& line = lines_[stop.line];
    if (!is_closed(line)) stop = stop_at(stop.line, line.size() - 1 - stop.start);
  }
  const RouteStop& before(std::size_t i) const { return i > 0 ? stops_[i - 1] : stops_.back(); }
  const RouteStop& after(std::size_t i) const {
    return i + 1 < stops_.size() ? stops_[i + 1] : stops_[0];
  }

  bool is_better(float changed, float present) {
    const bool better = changed < present - 1e-5F;
    improved_ = improved_ || better;
    return better;
  }

  void take_nearest_first() {
    constexpr std::size_t entries_per_loop = 8;
    std::vector<RouteStop> entries;
    Polyline places;
    std::vector<std::uint32_t> first_entry;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      first_entry.push_back(static_cast<std::uint32_t>(entries.size()));
      const std::size_t size = lines_[i].size();
      const std::size_t stride = is_closed(lines_[i]) ? 1 + size / entries_per_loop : size - 1;
      for (std::size_t start = 0; start < size; start += stride) {
        entries.push_back(stop_at(i, start));
        places.push_back(entries.back().in);
      }
    }
    KdTree open(places);
    for (std::uint32_t entry = 0; entry != KdTree::none; entry = open.nearest(stops_.back().out)) {
      const std::size_t line = stops_.emplace_back(entries[entry]).line;
      for (auto i = first_entry[line]; i < entries.size() && entries[i].line == line; ++i)
        open.remove(i);
    }
  }

  // 2-opt
  void reverse_stretches() {
    for (std::size_t i = 1; i < stops_.size(); ++i) {
      for (std::size_t j = i; j < std::min(i + window_, stops_.size()); ++j) {
        const glm::vec3& from = before(i).out;
        const glm::vec3& to = after(j).in;
        if (is_better(jump(from, stops_[j].out) + jump(stops_[i].in, to),
                      jump(from, stops_[i].in) + jump(stops_[j].out, to))) {
          const std::span stretch = std::span(stops_).subspan(i, j + 1 - i);
          std::ranges::reverse(stretch);
          for (RouteStop& stop : stretch) turn(stop);
        }
      }
    }
  }

  // Or-opt, which picks up what nearest-first left behind.
  void move_single_stops() {
    const std::size_t count = stops_.size();
    RouteStop* const stops = stops_.data();
    for (std::size_t i = 0; i < count; ++i) {
      const float saved = jump(before(i).out, stops[i].in) + jump(stops[i].out, after(i).in) -
                          jump(before(i).out, after(i).in);
      for (std::size_t j = i - std::min(i, window_); j < std::min(i + window_, count); ++j) {
        if (j == i || &after(j) == &stops[i]) continue;
        const glm::vec3& from = stops[j].out;
        const glm::vec3& to = after(j).in;
        const float forward = jump(from, stops[i].in) + jump(stops[i].out, to);
        const float backward = jump(from, stops[i].out) + jump(stops[i].in, to);
        if (!is_better(std::min(forward, backward) - jump(from, to), saved)) continue;
        if (backward < forward) turn(stops[i]);
        if (j > i) {
          std::rotate(stops + i, stops + i + 1, stops + j + 1);
        } else {
          std::rotate(stops + j + 1, stops + i, stops + i + 1);
        }
        break;
      }
    }
  }

  void choose_starts() {
    for (std::size_t i = 0; i < stops_.size(); ++i) {
      const Polyline& line = lines_[stops_[i].line];
      if (!is_closed(line)) continue;
      const auto by_way_of = [&](const glm::vec3& point) {
        return jump(before(i).out, point) + jump(point, after(i).in);
      };
      for (std::size_t start = 0; start + 1 < line.size(); ++start) {
        if (is_better(by_way_of(line[start]), by_way_of(stops_[i].in))) {
          stops_[i] = stop_at(stops_[i].line, start);
        }
      }
    }
  }

  const Polylines& lines_;
  std::vector<RouteStop> stops_;
  std::size_t window_ = 0;
  bool improved_ = true;
};

}  // namespace

Polylines order_lines(const Polylines& lines, std::size_t trials) {
  return lines.size() < 2 ? lines : RouteOptimizer(lines, trials).lines();
}

}  // namespace animac
