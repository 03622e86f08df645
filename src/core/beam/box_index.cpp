#include "core/beam/box_index.hpp"

#include <algorithm>

#include "core/base/maths.hpp"

namespace animac {

void BoxIndex::clear() noexcept { std::ranges::fill(bits_, 0); }

void BoxIndex::add(std::size_t box, glm::vec2 low, glm::vec2 high) noexcept {
  for (const std::size_t first : {row(0, low.x), row(1, low.y), row(2, -high.x), row(3, -high.y)}) {
    bits_[first + box / 64] |= std::uint64_t{1} << box % 64;
  }
}

void BoxIndex::finish() noexcept {
  const std::size_t strip = sides * words_;
  for (std::size_t i = strip; i < bits_.size(); ++i) bits_[i] |= bits_[i - strip];
}

std::size_t BoxIndex::row(std::size_t side, float place) const noexcept {
  const auto strip = static_cast<unsigned>(saturate((place + 1) / 2) * (strips - 1));
  return (strip * sides + side) * words_;
}

}  // namespace animac
