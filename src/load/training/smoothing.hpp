#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace animac::locomotion {

// A Gaussian filter, `deviation` frames wide. The ends are extended by point reflection, so a
// steady motion stays as it is right up to them.
template <class T>
std::vector<T> smoothed(const std::vector<T>& raw, double deviation) {
  const auto last = std::ssize(raw) - 1;
  const auto reach = static_cast<std::ptrdiff_t>(std::ceil(3 * deviation));
  const auto reflected = [&](std::ptrdiff_t i) {
    const std::ptrdiff_t end = std::clamp<std::ptrdiff_t>(i, 0, last);
    return 2.0 * raw[end] - raw[std::clamp<std::ptrdiff_t>(2 * end - i, 0, last)];
  };
  std::vector<T> sums(raw.size(), T(0));
  double total = 0;
  for (std::ptrdiff_t n = -reach; n <= reach; ++n) {
    const double weight = std::exp(-std::pow(static_cast<double>(n) / deviation, 2) / 2);
    total += weight;
    for (std::ptrdiff_t i = 0; i <= last; ++i) sums[i] += weight * reflected(i + n);
  }
  for (T& sum : sums) sum /= total;
  return sums;
}

// The change in one frame at `i`, for two frames or more.
template <class T>
T change_at(const std::vector<T>& values, std::size_t i) {
  const std::size_t from = i > 0 ? i - 1 : 0, to = std::min(i + 1, values.size() - 1);
  return (values[to] - values[from]) / static_cast<double>(to - from);
}

}  // namespace animac::locomotion
