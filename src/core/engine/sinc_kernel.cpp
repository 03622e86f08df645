#include "core/engine/sinc_kernel.hpp"

#include <numeric>
#include <span>

namespace animac {

// Blackman window. Each row adds up to 1, for unity gain at DC.
SincKernel::SincKernel(std::size_t taps, double cutoff)
    : taps_(taps), weights_((phases + 1) * taps) {
  const double half = static_cast<double>(taps) / 2;
  for (std::size_t phase = 0; phase <= phases; ++phase) {
    const std::span<float> row = std::span(weights_).subspan(phase * taps, taps);
    double away = 1 - half - static_cast<double>(phase) / phases;
    for (float& weight : row) {
      const double x = std::numbers::pi * away++;
      const double window = 0.42 + 0.5 * std::cos(x / half) + 0.08 * std::cos(2 * x / half);
      weight = static_cast<float>(window * (x == 0 ? cutoff : std::sin(cutoff * x) / x));
    }
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    for (float& weight : row) weight = static_cast<float>(weight / sum);
  }
}

}  // namespace animac
