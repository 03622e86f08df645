#pragma once

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec2.hpp>

#include "core/base/maths.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/samples.hpp"

namespace animac {

// Where a drawing's points are, and how far they spread.
class PointSpread {
 public:
  PointSpread(const Samples& samples, std::size_t count, Yield yield) noexcept
      : count_(static_cast<float>(count)) {
    each_sample(count, yield, [&](std::size_t i) {
      const glm::vec2 point(samples.x[i], samples.y[i]);
      sum_ += point;
      squares_ += point * point;
      low_ = glm::min(low_, point);
      high_ = glm::max(high_, point);
    });
  }

  glm::vec2 centre() const noexcept { return sum_ / count_; }
  glm::vec2 deviation() const noexcept {
    return glm::sqrt(glm::max(squares_ / count_ - centre() * centre(), 1e-8F));
  }
  // How many times as large it could be about its centre, and stay on the screen.
  glm::vec2 room() const noexcept {
    const glm::vec2 middle = centre();
    return glm::min((1.0F - middle) / glm::max(high_ - middle, 1e-4F),
                    (1.0F + middle) / glm::max(middle - low_, 1e-4F));
  }

 private:
  glm::vec2 sum_{0}, squares_{0}, low_{1}, high_{-1};
  float count_;
};

// Cross-fades two cycles of a note sample by sample, as the ear wants, and leaves the result in
// `to`.
inline void blend_cycles(const Samples& from, float share, float size, std::size_t count,
                         Yield yield, Samples& to) noexcept {
  constexpr float most_growth = 2;
  const glm::vec2 wanted = glm::mix(PointSpread(from, count, yield).deviation(),
                                    PointSpread(to, count, yield).deviation(), share);
  for (const auto signal : {&Samples::x, &Samples::y, &Samples::depth, &Samples::z}) {
    for (std::size_t i = 0; i < count; ++i)
      (to.*signal)[i] = mix((from.*signal)[i], (to.*signal)[i], share);
  }

  // Two unlike paths partly cancel, which would make the picture small and its sound quiet.
  const PointSpread mixed(to, count, yield);
  const glm::vec2 growth =
      glm::clamp(glm::min(wanted / mixed.deviation(), mixed.room()), 1.0F, most_growth) * size;
  const glm::vec2 centre = mixed.centre();
  for (std::size_t i = 0; i < count; ++i) {
    to.x[i] = mix(centre.x, to.x[i], growth.x);
    to.y[i] = mix(centre.y, to.y[i], growth.y);
  }

  yield();
  if (!from.tinted && !to.tinted) return;
  for (const auto colour : {&Samples::red, &Samples::green, &Samples::blue}) {
    each_sample(count, yield, [&](std::size_t i) {
      (to.*colour)[i] =
          mix(from.tinted ? (from.*colour)[i] : 1, to.tinted ? (to.*colour)[i] : 1, share);
    });
  }
  to.tinted = true;
}

}  // namespace animac
