#pragma once

#include <cmath>
#include <glm/vec3.hpp>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace animac::markers {

inline constexpr glm::vec3 unseen(std::numeric_limits<float>::quiet_NaN());

inline bool is_seen(const glm::vec3& point) noexcept { return !std::isnan(point.x); }

// The points of one frame.
using Row = std::span<const glm::vec3>;

// Where some markers were in each frame, in metres, with Y up.
struct Take {
  std::vector<std::string> labels;  // one for each column; any may be empty
  std::size_t frames = 0;
  double frame_s = 0;
  std::vector<glm::vec3> points;  // frame by frame

  std::size_t columns() const noexcept { return labels.size(); }
  Row row(std::size_t frame) const { return Row(points).subspan(frame * columns(), columns()); }
  glm::vec3& at(std::size_t frame, std::size_t column) {
    return points[frame * columns() + column];
  }

  std::size_t times_seen(std::size_t column) const;
  Take with_columns(std::span<const std::size_t> kept) const;
  // At most `count` frames spread through the take, each with the most markers of its neighbours.
  std::vector<std::size_t> key_frames(std::size_t count) const;
  std::vector<Row> rows(std::span<const std::size_t> wanted) const;
};

std::size_t count_seen(Row row);

// Of some numbers, of which there is one at least.
double median(std::vector<double> numbers);

}  // namespace animac::markers
