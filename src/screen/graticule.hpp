#pragma once

#include <span>
#include <vector>

namespace animac {

// Ten divisions each way, with five ticks to a division along the axes. The lines lie on whole
// pixels, so that they are sharp.
class Graticule {
 public:
  explicit Graticule(std::size_t size);

  // On one row of light. The lines shade the trace behind them, and have `lamp` of their own.
  void draw(std::size_t y, float lamp, std::span<float> row) const noexcept;

 private:
  enum class Mark : unsigned char { none, tick, line };

  std::vector<Mark> marks_;  // along either side
  std::vector<std::size_t> lines_;
  std::vector<std::size_t> ticks_;
  std::size_t band_first_;  // the ticks' reach across an axis
  std::size_t band_end_;
};

}  // namespace animac
