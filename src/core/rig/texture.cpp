#include "core/rig/texture.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <numbers>

#include "core/base/maths.hpp"
#include "core/rig/colour.hpp"

namespace animac {
namespace {

// Half an octave apart, since a frame has too few samples to waste a whole octave.
std::vector<int> sizes_from(int side) {
  std::vector<int> sizes{side};
  while (sizes.back() > 1) {
    const auto smaller = std::lround(sizes.back() / std::numbers::sqrt2);
    sizes.push_back(std::min(static_cast<int>(smaller), sizes.back() - 1));
  }
  return sizes;
}

struct Grid {
  int width, height;
  std::vector<glm::vec3> cells;

  Grid(int columns, int rows)
      : width(columns), height(rows), cells(static_cast<std::size_t>(columns) * rows) {}
  glm::vec3& at(int x, int y) { return cells[static_cast<std::size_t>(y) * width + x]; }
  const glm::vec3& at(int x, int y) const { return cells[static_cast<std::size_t>(y) * width + x]; }
};

Grid decoded(const Image& image, Texture::Use use) {
  static const std::vector<float> linear = [] {
    std::vector<float> table(4096);
    for (std::size_t i = 0; i < table.size(); ++i)
      table[i] = srgb_to_linear(static_cast<float>(i) / 4095);
    return table;
  }();
  Grid grid(image.width, image.height);
  const std::uint16_t* pixel = image.rgba.data();
  for (int y = image.height - 1; y >= 0; --y) {
    for (int x = 0; x < image.width; ++x, pixel += 4) {
      const glm::vec3 colour =
          use == Texture::Use::light
              ? glm::vec3(linear[pixel[0] >> 4], linear[pixel[1] >> 4], linear[pixel[2] >> 4])
              : glm::vec3(pixel[0], pixel[1], pixel[2]) / 65535.0F;
      grid.at(x, y) = colour * (static_cast<float>(pixel[3]) / 65535);
    }
  }
  return grid;
}

// Downsamples the rows with a tent filter, and transposes. Two calls do a whole picture.
Grid downsample_transposed(const Grid& grid, int width) {
  Grid out(grid.height, width);
  const float step = static_cast<float>(grid.width) / static_cast<float>(width);
  for (int x = 0; x < width; ++x) {
    const float centre = (static_cast<float>(x) + 0.5F) * step - 0.5F;
    const int first = std::max(static_cast<int>(std::ceil(centre - step)), 0);
    const int last = std::min(static_cast<int>(centre + step), grid.width - 1);
    const auto weight = [&](int i) { return 1 - std::abs(static_cast<float>(i) - centre) / step; };
    float total = 0;
    for (int i = first; i <= last; ++i) total += weight(i);
    for (int i = first; i <= last; ++i) {
      const float share = weight(i) / total;
      for (int y = 0; y < grid.height; ++y) out.at(y, x) += share * grid.at(i, y);
    }
  }
  return out;
}

std::uint32_t whole(float share, int bits) {
  return static_cast<std::uint32_t>(
      std::lrint(saturate(share) * static_cast<float>((1 << bits) - 1)));
}

void pack(const Grid& grid, Texture::Use use, std::int32_t* texel) {
  constexpr int bits = Texture::light_bits;
  for (int y = 0; y <= grid.height; ++y) {
    const auto cell = [&](int x) { return grid.at(x % grid.width, std::min(y, grid.height - 1)); };
    for (int x = 0; x <= grid.width; ++x) {
      const glm::vec3 here = cell(x);
      *texel++ = static_cast<std::int32_t>(
          use == Texture::Use::light
              ? whole(here.r, bits) | whole(here.g, bits) << bits | whole(here.b, bits) << 2 * bits
              : whole(luminance(here), 16) | whole(luminance(cell(x + 1)), 16) << 16);
    }
  }
}

std::size_t first_within(const std::vector<int>& sizes, float most) noexcept {
  std::size_t i = 0;
  while (i + 1 < sizes.size() && static_cast<float>(sizes[i]) > most) ++i;
  return i;
}

}  // namespace

Texture::Texture(const Image& image, Use use, int max_side)
    : use_(use),
      aspect_(static_cast<float>(image.width) / static_cast<float>(image.height)),
      widths_(sizes_from(std::min(image.width, max_side))),
      heights_(sizes_from(std::min(image.height, max_side))) {
  std::size_t size = 0;
  for (const int height : heights_) {
    for (const int width : widths_) {
      starts_.push_back(size);
      size += static_cast<std::size_t>(width + 1) * (height + 1);
    }
  }
  texels_.resize(size);
  greys_.resize(starts_.size(), {0, 1});
  refill(image);
}

void Texture::refill(const Image& image) {
  const Grid finest =
      downsample_transposed(downsample_transposed(decoded(image, use_), widths_[0]), heights_[0]);
  for (std::size_t column = 0; column < widths_.size(); ++column) {
    const Grid narrowed = downsample_transposed(finest, widths_[column]);
    for (std::size_t row = 0; row < heights_.size(); ++row) {
      const std::size_t level = row * widths_.size() + column;
      const Grid grid = downsample_transposed(narrowed, heights_[row]);
      pack(grid, use_, &texels_[starts_[level]]);
      if (use_ != Use::thickness) continue;
      const auto grey = [](const glm::vec3& cell) { return saturate(luminance(cell)); };
      const auto [darkest, lightest] = std::ranges::minmax(grid.cells, {}, grey);
      greys_[level] = {grey(darkest), grey(lightest)};
    }
  }
}

Texture::Level Texture::level(float most_width, float most_height) const noexcept {
  const std::size_t column = first_within(widths_, most_width);
  const std::size_t row = first_within(heights_, most_height);
  const std::size_t level = row * widths_.size() + column;
  return {&texels_[starts_[level]], widths_[column], heights_[row], greys_[level].first,
          greys_[level].second};
}

}  // namespace animac
