#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace animac {

// How far along a segment a linear function is zero, given its values at the ends.
inline float zero_between(float from, float to) noexcept { return from / (from - to); }

// Part of a straight segment, in fractions of its length.
struct Interval {
  float from = 0, to = 1;

  // Narrows it to where a linear function, given at the segment's ends, is positive. Returns
  // whether anything is left.
  bool keep_positive(float at_start, float at_end) noexcept {
    if (!(at_start > 0 || at_end > 0)) return false;
    if (at_start < 0) from = std::max(from, zero_between(at_start, at_end));
    if (at_end < 0) to = std::min(to, zero_between(at_start, at_end));
    return from < to;
  }
};

// What is left of a segment as intervals are cut from it, in order.
class Intervals {
 public:
  // A cut leaves nothing shorter than `sliver`, so cuts that meet only to within rounding join up.
  explicit Intervals(float sliver) noexcept : sliver_(sliver) {}

  bool empty() const noexcept { return size_ == 0; }
  const Interval* begin() const noexcept { return items_.data(); }
  const Interval* end() const noexcept { return items_.data() + size_; }

  bool is_whole() const noexcept { return size_ == 1 && items_[0].from == 0 && items_[0].to == 1; }

  // Adds what is left of another.
  void restore(const Intervals& other) noexcept {
    Intervals gaps(sliver_);
    for (const Interval& part : *this) gaps.cut(part);
    for (const Interval& part : other) gaps.cut(part);
    *this = Intervals(sliver_);
    for (const Interval& gap : gaps) cut(gap);
  }

  void cut(Interval gap) noexcept {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      const Interval old = items_[i];
      const bool misses = gap.to <= old.from || gap.from >= old.to;
      const bool leaves_start = gap.from - old.from > sliver_;
      const bool leaves_end = old.to - gap.to > sliver_;
      if (!misses && leaves_start && leaves_end) return split(i, gap);
      items_[kept] = misses         ? old
                     : leaves_start ? Interval{old.from, gap.from}
                                    : Interval{gap.to, old.to};
      kept += misses || leaves_start || leaves_end ? 1 : 0;
    }
    size_ = kept;
  }

 private:
  // With no room, the last part is lost.
  void split(std::size_t part, Interval gap) noexcept {
    size_ = std::min(size_ + 1, items_.size());
    for (std::size_t i = size_ - 1; i > part; --i) items_[i] = items_[i - 1];
    items_[part].to = gap.from;
    if (part + 1 < size_) items_[part + 1].from = gap.to;
  }

  std::array<Interval, 6> items_{};
  std::size_t size_ = 1;
  float sliver_;
};

}  // namespace animac
