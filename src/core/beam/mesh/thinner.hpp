#pragma once

#include <utility>
#include <vector>

#include "core/base/paced_yield.hpp"
#include "core/beam/mesh/line_point.hpp"

namespace animac {

// Chooses the points that a line needs. A fine mesh gives far more, and each costs time later.
class Thinner {
 public:
  // `paced` must outlive this.
  Thinner(std::size_t max_points, PacedYield& paced) : paced_(paced), kept_(max_points) {}

  // The indices of those to keep, of two or more that `point(i)` gives. The line strays by under
  // `most_error`, and no step is made longer than `longest`. Valid until the next call.
  //
  // A corner of angle θ, at s along a step of length L, takes the line up to θ·s·(L - s) / L from
  // that step. Two sums give the total for any L, so there is no branch to mispredict.
  template <class Point>
  std::span<const std::uint32_t> thin(std::size_t count, Point point, float most_error,
                                      float longest) noexcept {
    auto last = point(1), way = last - point(0);
    float length = glm::length(way), sum = 0, moment = 0;
    auto heading = way * (1 / (length + 1e-12F));
    std::size_t size = 1;
    paced_.each(count - 2, 12, [&](std::size_t i) {
      const auto next = point(i + 2);
      way = next - std::exchange(last, next);
      const float step = glm::length(way);
      const auto before = std::exchange(heading, way * (1 / (step + 1e-12F)));
      const float corner = glm::distance(before, heading) * length;
      sum += corner;
      moment += corner * length;
      const float whole = length + step;
      const bool goes_on = std::max((sum - most_error) * whole - moment, whole - longest) < 0;
      kept_[size] = static_cast<std::uint32_t>(i + 1);
      size += goes_on ? 0 : 1;
      const auto carried = static_cast<float>(goes_on);
      sum *= carried;
      moment *= carried;
      length = step + carried * length;
    });
    kept_[size] = static_cast<std::uint32_t>(count - 1);
    return std::span(kept_).first(size + 1);
  }

 private:
  PacedYield& paced_;
  std::vector<std::uint32_t> kept_;  // the first is always 0
};

}  // namespace animac
