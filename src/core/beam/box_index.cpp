#include "core/beam/box_index.hpp"

#include <bit>
#include <limits>

#include "core/base/paced_yield.hpp"

namespace animac {

BoxIndex::BoxIndex(std::size_t max_boxes)
    : words_(max_boxes / 64 + 1),
      strips_(std::clamp<std::size_t>(max_boxes / 4, 32, 128)),
      bits_(words_ * sides * strips_),
      added_(max_boxes),
      sorted_(max_boxes),
      sorter_(max_boxes) {}

void BoxIndex::clear() noexcept {
  added_.clear();
  nearest_ = std::numeric_limits<float>::lowest();
  farthest_ = std::numeric_limits<float>::max();
}

void BoxIndex::add(std::size_t item, const Box& box) noexcept {
  added_.push_back({box, static_cast<std::uint32_t>(item)});
  nearest_ = std::max(nearest_, box.high.z);
  farthest_ = std::min(farthest_, box.high.z);
}

void BoxIndex::finish(Yield yield) noexcept {
  PacedYield paced(yield);
  sorter_.clear();
  for (std::size_t i = 0; i < added_.size(); ++i) {
    sorter_.add(i, key_of(added_[i].box.high.z));
    paced.after(2);
  }
  sorter_.sort(yield);

  sorted_.clear();
  words_ = added_.size() / 64 + 1;
  const std::size_t strip = sides * words_;
  std::fill_n(bits_.begin(), strip * strips_, 0);
  for (const KeySorter::Entry& next : sorter_.entries()) {
    const std::size_t bit = sorted_.size();
    const auto& [low, high] = (sorted_.append() = added_[next.item]).box;
    for (const std::size_t first : {row(0, low.x), row(1, low.y), row(2, -high.x), row(3, -high.y)})
      bits_[first + bit / 64] |= std::uint64_t{1} << bit % 64;
    paced.after(10);
  }
  for (std::size_t first = strip; first < strip * strips_; first += strip) {
    for (std::size_t i = first; i < first + strip; ++i) bits_[i] |= bits_[i - strip];
    paced.after(words_);
  }
}

std::span<const std::uint32_t> BoxIndex::before(const Box& box,
                                                std::span<std::uint32_t> room) const noexcept {
  const auto [low, high] = box;
  const std::uint64_t* const left = &bits_[row(0, high.x)];
  const std::uint64_t* const bottom = &bits_[row(1, high.y)];
  const std::uint64_t* const right = &bits_[row(2, -low.x)];
  const std::uint64_t* const top = &bits_[row(3, -low.y)];
  const std::span<const KeySorter::Entry> order = sorter_.entries();
  const std::uint16_t last_key = key_of(low.z);
  std::size_t count = 0;
  for (std::size_t i = 0; 64 * i < order.size() && order[64 * i].key <= last_key; ++i) {
    for (std::uint64_t near = left[i] & bottom[i] & right[i] & top[i]; near != 0;
         near &= near - 1) {
      if (count == room.size()) return room;
      const auto& [other, item] =
          sorted_[64 * i + static_cast<std::size_t>(std::countr_zero(near))];
      room[count] = item;
      const float overlap =
          std::min({other.high.x - low.x, high.x - other.low.x, other.high.y - low.y,
                    high.y - other.low.y, other.high.z - low.z});
      count += overlap > 0 ? 1 : 0;
    }
  }
  return room.first(count);
}

std::size_t BoxIndex::row(std::size_t side, float place) const noexcept {
  const auto strip = static_cast<unsigned>(saturate((place + 1) / 2) *
                                           static_cast<float>(static_cast<int>(strips_) - 1));
  return (strip * sides + side) * words_;
}

std::uint16_t BoxIndex::key_of(float depth) const noexcept {
  return KeySorter::key_of((nearest_ - depth) / (nearest_ - farthest_ + 1e-6F));
}

}  // namespace animac
