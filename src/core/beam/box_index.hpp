#pragma once

#include <bit>
#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

namespace animac {

// Finds which of many boxes may overlap a part of the screen, 64 boxes at a time. The screen is cut
// into strips, and each strip has bit sets of the boxes that start at or before it and of those
// that end after it.
class BoxIndex {
 public:
  explicit BoxIndex(std::size_t boxes) : words_(boxes / 64 + 1), bits_(words_ * sides * strips) {}

  // Call `clear`, `add` and `finish` before any query.
  void clear() noexcept;
  void add(std::size_t box, glm::vec2 low, glm::vec2 high) noexcept;
  void finish() noexcept;

  // Calls `visit` with each box that overlaps, and with some that come near, in rising order.
  template <class Visit>
  void near(glm::vec2 low, glm::vec2 high, Visit visit) const noexcept {
    const std::size_t a = row(0, high.x), b = row(1, high.y), c = row(2, -low.x),
                      d = row(3, -low.y);
    for (std::size_t i = 0; i < words_; ++i) {
      std::uint64_t found = bits_[a + i] & bits_[b + i] & bits_[c + i] & bits_[d + i];
      for (; found != 0; found &= found - 1)
        visit(64 * i + static_cast<std::size_t>(std::countr_zero(found)));
    }
  }

 private:
  static constexpr std::size_t sides = 4;  // left and bottom, then right and top negated
  static constexpr std::size_t strips = 64;

  std::size_t row(std::size_t side, float place) const noexcept;

  std::size_t words_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace animac
