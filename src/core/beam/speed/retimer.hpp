#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/beam/samples.hpp"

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

  void clear() noexcept { segments_.clear(); }

  // Goes straight to `point`, from the last one. Only the ratios of the durations matter.
  void line_to(const Point& point, float duration) noexcept {
    segments_.push_back({point, duration});
  }

  // Fills the frame with one lap, which is `lead` samples under way at the frame's start. X and Y
  // are held to `reach` each way. Returns false, and writes nothing, if the path takes no time.
  bool write(const FrameTiming& timing, float lead, glm::vec2 reach, Samples& samples) noexcept;

 private:
  struct Segment {
    Point end;
    float duration;
  };

  void average(float start, float scale, std::size_t count) noexcept;

  BoundedVector<Segment> segments_;
  std::vector<Point> means_;  // of the path, over each half sample
};

}  // namespace animac
