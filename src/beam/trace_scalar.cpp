#include "beam/trace.hpp"

namespace animac {

void trace_scalar(std::span<const Stroke> strokes, const Scene& scene, const FrameTiming& timing,
                  Samples& samples) noexcept {
  for (Runs runs(strokes, timing); runs.next();) {
    for (std::size_t i = runs.first; i < runs.end; ++i) {
      const float w = runs.first_w + static_cast<float>(i - runs.first) * runs.w_step;
      const glm::vec3 point = runs.stroke->point(std::clamp(w, -1.0F, 1.0F), scene.solids());
      const glm::vec2 spot = scene.lens().project(point);
      const float out = std::max(std::abs(spot.x), std::abs(spot.y));
      samples.x[i] = std::clamp(spot.x, -1.0F, 1.0F);
      samples.y[i] = std::clamp(spot.y, -1.0F, 1.0F);
      samples.depth[i] = point.z;
      samples.z[i] = saturate(samples.z[i]) * saturate((dark_edge - out) / (dark_edge - screen_edge));
    }
  }
}

}  // namespace animac
