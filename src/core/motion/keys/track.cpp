#include "core/motion/keys/track.hpp"

#include <algorithm>

namespace animac {
namespace {

constexpr double same_time = 1e-9;  // absorbs rounding in a frame that should start on a key

// The keys, extended past both ends if they repeat.
class CyclicKeys {
 public:
  CyclicKeys(const std::vector<Key>& keys, const Cycle& cycle) noexcept
      : keys_(keys), count_(std::ssize(keys)), length_(cycle.length) {
    const double span = keys.back().time - keys.front().time;
    const bool meets_itself = length_ > 0 && count_ > 1 && std::abs(span - length_) < 1e-6;
    repeats_ = meets_itself || (cycle.closes && span < length_);
    if (!meets_itself) return;
    --count_;  // the last key is the next cycle's first
    rise_ = keys.back().value - keys.front().value;
  }

  bool has(std::ptrdiff_t i) const noexcept { return repeats_ || (i >= 0 && i < count_); }

  std::size_t index(std::ptrdiff_t i) const noexcept {
    return static_cast<std::size_t>(i - rounds(i) * count_);
  }
  double time(std::ptrdiff_t i) const noexcept {
    return keys_[index(i)].time + length_ * static_cast<double>(rounds(i));
  }
  // From key i to the next.
  double slope(std::ptrdiff_t i) const noexcept {
    return (value(i + 1) - value(i)) / (time(i + 1) - time(i));
  }

  // The Fritsch-Butland tangent, with which a spline never overshoots a key.
  double tangent(std::ptrdiff_t i) const noexcept {
    if (!has(i - 1) || !has(i + 1)) return 0;
    const double before = slope(i - 1);
    const double after = slope(i);
    if (before * after <= 0) return 0;
    const double share = (1 + (time(i + 1) - time(i)) / (time(i + 1) - time(i - 1))) / 3;
    return 1 / (share / before + (1 - share) / after);
  }

 private:
  std::ptrdiff_t rounds(std::ptrdiff_t i) const noexcept {
    if (i < 0) return (i + 1) / count_ - 1;
    return i < std::ssize(keys_) ? 0 : i / count_;
  }
  double value(std::ptrdiff_t i) const noexcept {
    return keys_[index(i)].value + rise_ * static_cast<double>(rounds(i));
  }

  const std::vector<Key>& keys_;
  std::ptrdiff_t count_;
  double length_;
  double rise_ = 0;
  bool repeats_;
};

}  // namespace

Track::Segment Track::segment_at(double time, const Cycle& cycle) const noexcept {
  const CyclicKeys all(keys, cycle);
  const std::ptrdiff_t next =
      std::ranges::upper_bound(keys, time + same_time, {}, &Key::time) - keys.begin();
  if (!all.has(next - 1)) return {0, 0, 0};
  if (!all.has(next)) return {keys.size() - 1, keys.size() - 1, 0};

  const Ease& ease = keys[all.index(next)].ease;
  const double began = all.time(next - 1);
  const double share = std::clamp((time - began) / (all.time(next) - began), 0.0, 1.0);
  const double slope = ease.kind == Ease::Kind::spline ? all.slope(next - 1) : 0;
  return {all.index(next - 1), all.index(next),
          slope != 0 ? ease.at(share, all.tangent(next - 1) / slope, all.tangent(next) / slope)
                     : ease.at(share)};
}

double Track::value_at(double time, const Cycle& cycle) const noexcept {
  const auto [from, to, share] = segment_at(time, cycle);
  return keys[from].value + share * (keys[to].value - keys[from].value);
}

}  // namespace animac
