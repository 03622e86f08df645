#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/samples.hpp"

namespace animac {

// Samples a closed path whose pace varies. The path is low-pass filtered first, so whatever is too
// quick for the card is smoothed and does not alias, and the picture hardly depends on where the
// samples fall.
class Retimer {
 public:
  using Point = glm::vec4;  // X, Y, depth and Z

  struct Corner {
    Point point;
    double time;
  };

  // A shorter frame is too brief to see, and is not retimed.
  static constexpr std::size_t least_samples = 16;

  // The filter reaches this many half samples each way.
  static constexpr std::size_t half_taps = 6;

  Retimer(std::size_t max_points, std::size_t max_samples);

  static Point point_of(const Samples& samples, std::size_t i) noexcept {
    return {samples.x[i], samples.y[i], samples.depth[i], samples.z[i]};
  }

  void clear() noexcept {
    corners_.clear();
    corners_.push_back({});
  }

  // Goes straight to `point`, from the last one. Only the ratios of the durations matter.
  void line_to(const Point& point, float duration) noexcept {
    corners_.push_back({point, corners_.back().time + duration});
  }

  // The same for many points, and quicker. `next(i)` gives the ith and its duration.
  template <class Next>
  void lines_to(std::size_t count, Yield yield, Next next) noexcept {
    double time = corners_.back().time;
    const std::span<Corner> corners = corners_.append(count);
    each_sample(corners.size(), yield, [&](std::size_t i) {
      const auto [point, duration] = next(i);
      corners[i] = {point, time += duration};
    });
  }

  // Fills the frame with one lap, which is `lead` samples under way at the frame's start. X and Y
  // are held to `reach` each way. Returns false, and writes nothing, if the path takes no time.
  bool write(const FrameTiming& timing, float lead, glm::vec2 reach, Samples& samples,
             Yield yield = {}) noexcept;

 private:
  BoundedVector<Corner> corners_;  // the first is where the last ends, at time 0
  // Areas are twice the path's integral over time. There is one of each for every half sample.
  std::vector<Point> areas_;
  std::vector<Point> under_way_;  // what is done, at its start, of the line that the beam is on
};

}  // namespace animac
