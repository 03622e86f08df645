#include "app/film/letterbox.hpp"

#include <algorithm>

namespace animac {

const Picture& Mount::around(const Picture& square) {
  const std::ptrdiff_t stride = std::ptrdiff_t{3} * mounted_.width;
  const std::ptrdiff_t row = std::ptrdiff_t{3} * square.width;
  const std::ptrdiff_t left = (mounted_.width - square.width) / 2;
  const std::ptrdiff_t top = (mounted_.height - square.height) / 2;
  mounted_.rgb.resize(static_cast<std::size_t>(stride * mounted_.height));
  for (std::ptrdiff_t y = 0; y < square.height; ++y) {
    std::copy_n(square.rgb.begin() + y * row, row,
                mounted_.rgb.begin() + (top + y) * stride + 3 * left);
  }
  return mounted_;
}

}  // namespace animac
