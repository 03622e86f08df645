#include "load/import/polyline.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "core/base/maths.hpp"

namespace animac {
namespace {

float distance_to_segment(const glm::vec3& point, const glm::vec3& from, const glm::vec3& to) {
  const glm::vec3 along = to - from;
  const float square = glm::dot(along, along);
  const float share = square > 0 ? saturate(glm::dot(point - from, along) / square) : 0;
  return glm::distance(point, from + share * along);
}

struct FilteredPiece {
  glm::vec3 from, to;
  bool at_corner;  // `to` is one of the line's own points
  bool kept;
};

// Reverses the verdict on each run of pieces that has `verdict` and is shorter than `least`.
void invert_short_runs(std::vector<FilteredPiece>& pieces, bool verdict, float least,
                       bool at_ends) {
  for (auto first = pieces.begin(), last = first; first != pieces.end(); first = last) {
    float length = 0;
    for (; last != pieces.end() && last->kept == first->kept; ++last) {
      length += glm::distance(last->from, last->to);
    }
    const int ends = (first == pieces.begin() ? 1 : 0) + (last == pieces.end() ? 1 : 0);
    if (first->kept != verdict || length >= least || ends > (at_ends ? 1 : 0)) continue;
    for (; first != last; ++first) first->kept = !verdict;
  }
}

// Makes a closed line start at a boundary between runs, so that no run is split.
void rotate_to_run_boundary(std::vector<FilteredPiece>& pieces) {
  const bool last = pieces.back().kept;
  std::ranges::rotate(pieces, std::ranges::find(pieces, !last, &FilteredPiece::kept));
}

}  // namespace

Bounds bounds_of(const Polyline& line) {
  Bounds bounds;
  for (const glm::vec3& point : line) bounds.add(point);
  return bounds;
}

Bounds bounds_of(const Polylines& lines) {
  Bounds bounds;
  for (const Polyline& line : lines) {
    for (const glm::vec3& point : line) bounds.add(point);
  }
  return bounds;
}

float length_of(const Polyline& line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += glm::distance(line[i - 1], line[i]);
  return static_cast<float>(length);
}

float length_of(const Polylines& lines) {
  double length = 0;
  for (const Polyline& line : lines) length += length_of(line);
  return static_cast<float>(length);
}

void recentre_and_scale(Polylines& lines, const glm::vec3& centre, const glm::vec3& scale) {
  for (Polyline& line : lines) {
    for (glm::vec3& point : line) point = (point - centre) * scale;
  }
}

Polylines cropped(const Polylines& lines, const Bounds& box) {
  Polylines parts;
  for (const Polyline& line : lines) {
    bool continues = false;
    for (std::size_t i = 1; i < line.size(); ++i) {
      const glm::dvec3 from = line[i - 1];
      const glm::dvec3 along = glm::dvec3(line[i]) - from;
      double enter = 0;
      double leave = 1;
      for (int axis = 0; axis < 2; ++axis) {
        if (along[axis] == 0) {
          if (from[axis] < box.low[axis] || from[axis] > box.high[axis]) leave = -1;
          continue;
        }
        const double low = (box.low[axis] - from[axis]) / along[axis];
        const double high = (box.high[axis] - from[axis]) / along[axis];
        enter = std::max(enter, std::min(low, high));
        leave = std::min(leave, std::max(low, high));
      }
      if (enter < leave) {
        if (!continues) parts.push_back({glm::vec3(from + enter * along)});
        parts.back().push_back(leave < 1 ? glm::vec3(from + leave * along) : line[i]);
      }
      continues = enter < leave && leave >= 1;
    }
  }
  return parts;
}

Polyline simplified(const Polyline& line, float tolerance) {
  // A zigzag takes quadratic time, so long lines are processed in sections.
  constexpr std::size_t stretch = 512;
  if (line.size() < 3) return line;
  Polyline kept{line.front()};
  std::vector<std::size_t> goals;
  for (std::size_t from = 0; from + 1 < line.size();) {
    if (goals.empty()) goals.push_back(std::min(from + stretch, line.size() - 1));
    const std::size_t to = goals.back();
    std::size_t farthest = to;
    float most = tolerance;
    for (std::size_t i = from + 1; i < to; ++i) {
      if (const float off = distance_to_segment(line[i], line[from], line[to]); off > most) {
        most = off;
        farthest = i;
      }
    }
    if (farthest != to) {
      goals.push_back(farthest);
    } else {
      kept.push_back(line[to]);
      goals.pop_back();
      from = to;
    }
  }
  return kept;
}

void LineFilter::apply(const Polyline& line, const Test& passes, Polylines& kept) const {
  std::vector<FilteredPiece> pieces;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const float count = std::ceil(glm::distance(line[i - 1], line[i]) / step);
    glm::vec3 from = line[i - 1];
    for (int n = 1; n <= static_cast<int>(count); ++n) {
      const float share = static_cast<float>(n) / count;
      const glm::vec3 to = share < 1 ? line[i - 1] + share * (line[i] - line[i - 1]) : line[i];
      if (to != from) pieces.push_back({from, to, share >= 1, passes(from, to)});
      from = to;
    }
  }
  if (pieces.empty()) return;

  const bool closed = is_closed(line);
  if (closed) rotate_to_run_boundary(pieces);
  invert_short_runs(pieces, false, least_gap, closed);
  if (closed) rotate_to_run_boundary(pieces);
  invert_short_runs(pieces, true, least_run, true);

  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (!pieces[i].kept) continue;
    if (i == 0 || !pieces[i - 1].kept) kept.push_back({pieces[i].from});
    if (pieces[i].at_corner || i + 1 == pieces.size() || !pieces[i + 1].kept) {
      kept.back().push_back(pieces[i].to);
    }
  }
}

}  // namespace animac
