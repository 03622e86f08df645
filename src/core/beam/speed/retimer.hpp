#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/beam/samples.hpp"
#include "core/beam/yield_counter.hpp"

namespace animac {

// Samples a closed path whose pace varies. The path is low-pass filtered first, so whatever is too
// quick for the card is smoothed and does not alias, and the picture hardly depends on where the
// samples fall.
class Retimer {
 public:
  using Point = glm::vec4;  // X, Y, depth and Z

  // A shorter frame is too brief to see, and is not retimed.
  static constexpr std::size_t least_samples = 16;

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
    in_batches(0, corners.size(), yield, [&](std::size_t i) {
      const auto [point, duration] = next(i);
      corners[i] = {point, time += duration};
    });
  }

  // Fills the frame with one lap, which is `lead` samples under way at the frame's start. X and Y
  // are held to `reach` each way. Returns false, and writes nothing, if the path takes no time.
  bool write(const FrameTiming& timing, float lead, glm::vec2 reach, Samples& samples,
             Yield yield = {}) noexcept;

 private:
  struct Corner {
    Point point;
    double time;
  };

  // The half sample that ends at a tick. Areas are twice the integral of the path over time.
  struct Tick {
    Point area;            // of the lines that end within it
    std::uint32_t corner;  // the last within it, if any, and otherwise 0
    float since;           // from that to the tick
  };

  void find_ticks(double start, double scale, std::size_t count, Yield yield) noexcept;
  void average(double start, double scale, std::size_t count, Yield yield) noexcept;

  BoundedVector<Corner> corners_;  // the first is where the last ends, at time 0
  std::vector<Tick> ticks_;
  std::vector<Point> means_;  // of the path, over each half sample
};

}  // namespace animac
