#include "load/import/gpla/camera.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace animac::gpla {
namespace {

constexpr double near_distance = 1e-6;

// How far a point is inside each plane of the view.
std::array<double, 5> view_margins(const glm::dvec3& at) {
  const double half = at.z / 2;
  return {at.z - near_distance, half - at.x, half + at.x, half - at.y, half + at.y};
}

// The shares of a segment at which it enters and leaves the view (Liang and Barsky).
std::pair<double, double> span_in_view(const glm::dvec3& from, const glm::dvec3& to) {
  const auto first = view_margins(from);
  const auto last = view_margins(to);
  double enter = 0;
  double leave = 1;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] < 0 && last[i] < 0) return {1, 0};
    if (first[i] < 0) enter = std::max(enter, first[i] / (first[i] - last[i]));
    if (last[i] < 0) leave = std::min(leave, first[i] / (first[i] - last[i]));
  }
  return {enter, leave};
}

// The limits only take up rounding.
glm::vec3 on_page(const glm::dvec3& at) {
  return {glm::clamp(glm::dvec2(at) / std::max(at.z, near_distance), -0.5, 0.5), 0};
}

}  // namespace

Camera::Camera(double focal_length, std::span<const double, 16> matrix) {
  const double scale = -focal_length / page_side;
  for (int column = 0; column < 4; ++column)
    to_view_[column] = {scale * matrix[column], scale * matrix[4 + column], -matrix[8 + column]};
}

bool Camera::project(std::span<const glm::dvec3> stroke, Polylines& seen) const {
  constexpr double farthest = 1e100;  // so that no difference overflows
  bool is_finite = true;
  bool has_from = false;
  bool continues = false;
  glm::dvec3 from(0);
  for (const glm::dvec3& point : stroke) {
    const glm::dvec3 to = to_view_ * glm::dvec4(point, 1);
    if (!(std::abs(to.x) + std::abs(to.y) + std::abs(to.z) < farthest)) {
      is_finite = has_from = continues = false;
      continue;
    }
    if (std::exchange(has_from, true)) {
      const auto [enter, leave] = span_in_view(from, to);
      if (enter < leave) {
        if (!continues) seen.push_back({on_page(glm::mix(from, to, enter))});
        seen.back().push_back(on_page(glm::mix(from, to, leave)));
      }
      continues = enter < leave && leave >= 1;
    }
    from = to;
  }
  return is_finite;
}

}  // namespace animac::gpla
