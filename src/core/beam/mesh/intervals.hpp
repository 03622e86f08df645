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
    const auto before = items_;
    const std::size_t count = size_;
    size_ = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Interval old = before[i];
      if (gap.to <= old.from || gap.from >= old.to) {
        keep(old);
        continue;
      }
      if (gap.from - old.from > sliver_) keep({old.from, gap.from});
      if (old.to - gap.to > sliver_) keep({gap.to, old.to});
    }
  }

 private:
  void keep(Interval part) noexcept {
    if (size_ < items_.size()) items_[size_++] = part;
  }

  std::array<Interval, 6> items_{};
  std::size_t size_ = 1;
  float sliver_;
};

}  // namespace animac
