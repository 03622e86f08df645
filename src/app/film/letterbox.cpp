#include "app/film/letterbox.hpp"

#include <algorithm>

namespace animac {

const Picture& Letterbox::around(const Picture& square) {
  const std::ptrdiff_t stride = std::ptrdiff_t{3} * padded_.width;
  const std::ptrdiff_t row = std::ptrdiff_t{3} * square.width;
  const std::ptrdiff_t left = (padded_.width - square.width) / 2;
  const std::ptrdiff_t top = (padded_.height - square.height) / 2;
  padded_.rgb.resize(static_cast<std::size_t>(stride * padded_.height));
  for (std::ptrdiff_t y = 0; y < square.height; ++y) {
    std::copy_n(square.rgb.begin() + y * row, row,
                padded_.rgb.begin() + (top + y) * stride + 3 * left);
  }
  return padded_;
}

}  // namespace animac
