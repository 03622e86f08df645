#include "screen/reconstruction_filter.hpp"

#include <utility>

#include "core/base/maths.hpp"

namespace animac {
namespace {

// The modified Bessel function, which not every standard library has.
double bessel_i0(double x) noexcept {
  double sum = 1;
  double term = 1;
  for (int k = 1; k < 25; ++k) {
    term *= x * x / (4 * k * k);
    sum += term;
  }
  return sum;
}

// Not scaled. A Kaiser window with beta = 8 holds the images 80 dB down.
double windowed_sinc(double time, double half_width) noexcept {
  const double angle = std::numbers::pi * time;
  const double edge = time / half_width;
  return (time == 0 ? 1 : std::sin(angle) / angle) * bessel_i0(8 * std::sqrt(1 - edge * edge));
}

template <std::size_t Count, class Step>
void unrolled(Step step) noexcept {
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (step(I), ...);
  }(std::make_index_sequence<Count>());
}

}  // namespace

const ReconstructionFilter::Kernel& ReconstructionFilter::kernel() noexcept {
  static const Kernel weights = [] {
    Kernel made{};
    for (std::size_t point = 0; point < oversampling; ++point) {
      float sum = 0;
      for (std::size_t age = 0; age < taps; ++age) {
        const double time =
            static_cast<double>(age) - latency_samples + static_cast<double>(point) / oversampling;
        made[age][point] = static_cast<float>(windowed_sinc(time, latency_samples));
        sum += made[age][point];
      }
      for (Points& tap : made) tap[point] /= sum;  // so that a steady level does not ripple
    }
    return made;
  }();
  return weights;
}

ReconstructionFilter::Points ReconstructionFilter::process(float sample) noexcept {
  newest_ = (newest_ == 0 ? taps : newest_) - 1;
  history_[newest_] = history_[newest_ + taps] = sample;

  const Kernel& weights = kernel();
  // Four sums, so that no addition waits for the last. Only the points are left to loop over,
  // which is the one way that a compiler makes good vector code of it.
  constexpr std::size_t ways = 4;
  static_assert(taps % ways == 0);
  Points points{};
  const float* past = &history_[newest_];
  for (std::size_t i = 0; i < oversampling; ++i) {
    std::array<float, ways> sums{};
    unrolled<taps>([&](std::size_t age) { sums[age % ways] += weights[age][i] * past[age]; });
    points[i] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }
  return points;
}

}  // namespace animac
