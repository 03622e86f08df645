#pragma once

#include <functional>
#include <glm/common.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <vector>

namespace animac {

using Polyline = std::vector<glm::vec3>;  // a closed one ends with its first point
using Polylines = std::vector<Polyline>;

inline bool is_closed(const Polyline& line) {
  return line.size() > 2 && line.front() == line.back();
}

struct Bounds {
  glm::vec3 low{std::numeric_limits<float>::max()};
  glm::vec3 high{std::numeric_limits<float>::lowest()};

  void add(const glm::vec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  glm::vec3 centre() const { return (low + high) / 2.0F; }
  glm::vec3 extent() const { return glm::max(high, low) - low; }
  float greatest() const { return glm::max(extent().x, glm::max(extent().y, extent().z)); }
};

Bounds bounds_of(const Polyline& line);
Bounds bounds_of(const Polylines& lines);
float length_of(const Polyline& line);
float length_of(const Polylines& lines);

// Moves `centre` to the origin, and then scales.
void recentre_and_scale(Polylines& lines, const glm::vec3& centre, const glm::vec3& scale);

// The parts of the lines whose X and Y lie in the box (Liang and Barsky).
Polylines cropped(const Polylines& lines, const Bounds& box);

// With fewer points, and nowhere farther than `tolerance` from what it was (Douglas and Peucker).
Polyline simplified(const Polyline& line, float tolerance);

// Cuts lines into short pieces, and keeps those that pass a test.
struct LineFilter {
  using Test = std::function<bool(const glm::vec3& from, const glm::vec3& to)>;

  float step;           // the longest piece
  float least_gap = 0;  // a shorter rejected run between kept ones is kept
  float least_run = 0;  // a shorter kept run is dropped, unless it is the whole line

  // Tests the pieces in order, and adds what is left of the line to `kept`.
  void apply(const Polyline& line, const Test& passes, Polylines& kept) const;
};

}  // namespace animac
