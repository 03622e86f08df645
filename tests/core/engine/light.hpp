// Where light lands, measured with no grid and none of the spot killer's code.
#pragma once

#include <algorithm>
#include <span>
#include <tuple>

#include "core/base/maths.hpp"
#include "core/engine/engine_fixture.hpp"

namespace animac::test {

// The greatest share of a full beam in any square 0.02 wide. The worst square has a sample on its
// left edge, but to be quick this tries edges 0.0005 apart and widens the strip to match.
inline double worst_square(std::span<const Sample> take) {
  constexpr float width = 0.02F;
  constexpr float stride = 0.0005F;
  Take by_x(take.begin(), take.end());
  std::erase_if(by_x, [](const Sample& at) { return at.z == 0; });
  std::ranges::sort(by_x, {}, &Sample::x);
  double worst = 0;
  Take strip;
  for (auto left = by_x.begin(); left != by_x.end();) {
    strip.assign(left, std::ranges::upper_bound(by_x, left->x + width + stride, {}, &Sample::x));
    left = std::ranges::upper_bound(by_x, left->x + stride, {}, &Sample::x);
    // Light too faint to matter is not sought.
    if (static_cast<double>(strip.size()) <
        std::max(worst, 0.03 * static_cast<double>(take.size())))
      continue;
    std::ranges::sort(strip, {}, &Sample::y);
    double light = 0;
    auto bottom = strip.begin();
    for (const Sample& top : strip) {
      for (; bottom->y < top.y - width; ++bottom) light -= bottom->z;
      worst = std::max(worst, light += top.z);
    }
  }
  return worst / static_cast<double>(take.size());
}

// With a point between each two samples, on a cubic, roughly as a card's filter would put it.
inline Take joined(const Take& take) {
  Take path;
  for (std::size_t i = 1; i + 2 < take.size(); ++i) {
    const auto between = [&](float Sample::* signal) {
      const auto& [a, b, c, d] = std::tie(take[i - 1], take[i], take[i + 1], take[i + 2]);
      return (9 * (b.*signal + c.*signal) - a.*signal - d.*signal) / 16;
    };
    path.push_back(take[i]);
    path.push_back({between(&Sample::x), between(&Sample::y), 0, 0, saturate(between(&Sample::z))});
  }
  return path;
}

}  // namespace animac::test
