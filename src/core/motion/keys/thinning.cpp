#include "core/motion/keys/thinning.hpp"

#include <algorithm>
#include <cmath>

namespace animac {

// From each key, the slopes that pass near enough to every value so far make a narrowing fan. The
// next key is the last value that lay within it.
std::vector<std::size_t> thinned(std::span<const double> times, std::span<const double> values,
                                 double tolerance) {
  std::vector<std::size_t> kept{0};
  while (kept.back() + 1 < times.size()) {
    constexpr std::size_t patience = 64;  // keeps the time linear
    const std::size_t from = kept.back();
    std::size_t best = from + 1;
    double least = -HUGE_VAL;
    double most = HUGE_VAL;
    for (std::size_t i = best; i < std::min(times.size(), best + patience) && least <= most; ++i) {
      const double span = times[i] - times[from];
      const double rise = values[i] - values[from];
      if (rise / span >= least && rise / span <= most) best = i;
      least = std::max(least, (rise - tolerance) / span);
      most = std::min(most, (rise + tolerance) / span);
    }
    kept.push_back(best);
  }
  return kept;
}

// It doubles its stride while that fits, and then halves it.
std::vector<std::size_t> thinned(std::size_t count,
                                 const std::function<bool(std::size_t, std::size_t)>& fits) {
  std::vector<std::size_t> kept{0};
  while (kept.back() + 1 < count) {
    std::size_t best = kept.back() + 1;
    const auto reaches = [&](std::size_t to) { return to < count && fits(kept.back(), to); };
    std::size_t stride = 1;
    for (; reaches(best + stride); stride *= 2) best += stride;
    while ((stride /= 2) > 0) best += reaches(best + stride) ? stride : 0;
    kept.push_back(best);
  }
  return kept;
}

}  // namespace animac
