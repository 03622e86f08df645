#include "load/import/line_order.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <span>
#include <utility>

#include "load/import/kd_tree.hpp"

namespace animac {
namespace {

// One line's place in the route.
struct Call {
  std::size_t line;
  std::size_t start;  // the point at which the beam enters
  glm::vec3 in, out;
};

class Itinerary {
 public:
  explicit Itinerary(const Polylines& lines) : lines_(lines) {
    constexpr std::size_t trials_a_pass = 150'000;
    constexpr int most_passes = 8;
    take_nearest_first();
    // Every pair is tried in a route that a frame could hold, and near pairs in a longer one.
    window_ = std::max<std::size_t>(8, trials_a_pass / calls_.size());
    for (int pass = 0; pass < most_passes && improved_; ++pass) {
      improved_ = false;
      reverse_stretches();
      move_single_calls();
      choose_starts();
    }
  }

  Polylines lines() const {
    Polylines ordered;
    ordered.reserve(calls_.size());
    for (const Call& call : calls_) {
      Polyline& line = ordered.emplace_back(lines_[call.line]);
      if (is_closed(line)) {
        line.pop_back();
        std::ranges::rotate(line, line.begin() + static_cast<std::ptrdiff_t>(call.start));
        line.push_back(line.front());
      } else if (call.start > 0) {
        std::ranges::reverse(line);
      }
    }
    return ordered;
  }

 private:
  static float jump(const glm::vec3& from, const glm::vec3& to) { return glm::distance(from, to); }

  Call call_at(std::size_t index, std::size_t start) const {
    const Polyline& line = lines_[index];
    return {index, start, line[start], line[is_closed(line) ? start : line.size() - 1 - start]};
  }
  void turn(Call& call) const {
    const Polyline& line = lines_[call.line];
    if (!is_closed(line)) call = call_at(call.line, line.size() - 1 - call.start);
  }
  const Call& before(std::size_t i) const { return i > 0 ? calls_[i - 1] : calls_.back(); }
  const Call& after(std::size_t i) const {
    return i + 1 < calls_.size() ? calls_[i + 1] : calls_[0];
  }

  bool is_better(float changed, float present) {
    const bool better = changed < present - 1e-5F;
    improved_ = improved_ || better;
    return better;
  }

  void take_nearest_first() {
    constexpr std::size_t doors_of_a_loop = 8;
    std::vector<Call> doors;
    Polyline places;
    std::vector<std::uint32_t> first_door;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      first_door.push_back(static_cast<std::uint32_t>(doors.size()));
      const std::size_t size = lines_[i].size();
      const std::size_t stride = is_closed(lines_[i]) ? 1 + size / doors_of_a_loop : size - 1;
      for (std::size_t start = 0; start < size; start += stride) {
        doors.push_back(call_at(i, start));
        places.push_back(doors.back().in);
      }
    }
    PointTree open(places);
    for (std::uint32_t door = 0; door != PointTree::none; door = open.nearest(calls_.back().out)) {
      const std::size_t line = calls_.emplace_back(doors[door]).line;
      for (auto i = first_door[line]; i < doors.size() && doors[i].line == line; ++i)
        open.remove(i);
    }
  }

  // 2-opt
  void reverse_stretches() {
    for (std::size_t i = 1; i < calls_.size(); ++i) {
      for (std::size_t j = i; j < std::min(i + window_, calls_.size()); ++j) {
        const glm::vec3& from = before(i).out;
        const glm::vec3& to = after(j).in;
        if (is_better(jump(from, calls_[j].out) + jump(calls_[i].in, to),
                      jump(from, calls_[i].in) + jump(calls_[j].out, to))) {
          const std::span stretch = std::span(calls_).subspan(i, j + 1 - i);
          std::ranges::reverse(stretch);
          for (Call& call : stretch) turn(call);
        }
      }
    }
  }

  // Or-opt, which picks up what nearest-first left behind.
  void move_single_calls() {
    const std::size_t count = calls_.size();
    Call* const calls = calls_.data();
    for (std::size_t i = 0; i < count; ++i) {
      const float saved = jump(before(i).out, calls[i].in) + jump(calls[i].out, after(i).in) -
                          jump(before(i).out, after(i).in);
      for (std::size_t j = i - std::min(i, window_); j < std::min(i + window_, count); ++j) {
        if (j == i || &after(j) == &calls[i]) continue;
        const glm::vec3& from = calls[j].out;
        const glm::vec3& to = after(j).in;
        const float forward = jump(from, calls[i].in) + jump(calls[i].out, to);
        const float backward = jump(from, calls[i].out) + jump(calls[i].in, to);
        if (!is_better(std::min(forward, backward) - jump(from, to), saved)) continue;
        if (backward < forward) turn(calls[i]);
        if (j > i) {
          std::rotate(calls + i, calls + i + 1, calls + j + 1);
        } else {
          std::rotate(calls + j + 1, calls + i, calls + i + 1);
        }
        break;
      }
    }
  }

  void choose_starts() {
    for (std::size_t i = 0; i < calls_.size(); ++i) {
      const Polyline& line = lines_[calls_[i].line];
      if (!is_closed(line)) continue;
      const auto by_way_of = [&](const glm::vec3& point) {
        return jump(before(i).out, point) + jump(point, after(i).in);
      };
      for (std::size_t start = 0; start + 1 < line.size(); ++start) {
        if (is_better(by_way_of(line[start]), by_way_of(calls_[i].in))) {
          calls_[i] = call_at(calls_[i].line, start);
        }
      }
    }
  }

  const Polylines& lines_;
  std::vector<Call> calls_;
  std::size_t window_ = 0;
  bool improved_ = true;
};

}  // namespace

Polylines routed(const Polylines& lines) {
  return lines.size() < 2 ? lines : Itinerary(lines).lines();
}

}  // namespace animac
