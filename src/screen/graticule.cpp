#include "screen/graticule.hpp"

#include <algorithm>

namespace animac {

Graticule::Graticule(std::size_t size) : marks_(size) {
  constexpr std::size_t ticks = 50;
  const std::size_t width = 1 + size / 1400;
  const bool has_ticks = size >= 4 * ticks;
  const auto place = [&](std::size_t tick) { return (tick * (size - width) + ticks / 2) / ticks; };
  for (std::size_t tick = 0; tick <= ticks; tick += has_ticks ? 1 : 5) {
    std::fill_n(&marks_[place(tick)], width, tick % 5 == 0 ? Mark::line : Mark::tick);
  }
  for (std::size_t i = 0; i < size; ++i) {
    if (marks_[i] != Mark::none) (marks_[i] == Mark::line ? lines_ : ticks_).push_back(i);
  }
  band_first_ = place(ticks / 2) - size / 150;
  band_end_ = place(ticks / 2) + width + size / 150;
}

}  // namespace animac
