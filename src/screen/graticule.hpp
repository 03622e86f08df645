#pragma once

#include <algorithm>
#include <vector>

namespace animac {

// Ten divisions each way, with five ticks to a division along the axes. The lines lie on whole
// pixels, so that they are sharp.
class Graticule {
 public:
  explicit Graticule(std::size_t size);

  // Calls `visit` once with each column that is marked in a row.
  template <class Visit>
  void for_each_mark(std::size_t y, Visit visit) const {
    if (marks_[y] == Mark::line) {
      for (std::size_t x = 0; x < marks_.size(); ++x) visit(x);
      return;
    }
    std::ranges::for_each(lines_, visit);
    if (y >= band_first_ && y < band_end_) std::ranges::for_each(ticks_, visit);
    if (marks_[y] != Mark::tick) return;
    for (std::size_t x = band_first_; x < band_end_; ++x) {
      if (marks_[x] != Mark::line) visit(x);
    }
  }

 private:
  enum class Mark : unsigned char { none, tick, line };

  std::vector<Mark> marks_;  // along either side
  std::vector<std::size_t> lines_;
  std::vector<std::size_t> ticks_;
  std::size_t band_first_;  // the ticks' reach across an axis
  std::size_t band_end_;
};

}  // namespace animac
