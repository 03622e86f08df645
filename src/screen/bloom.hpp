#pragma once

#include <vector>

#include "screen/glow_map.hpp"

namespace animac {

// Light scattered in the phosphor and the glass. It is smooth, so it is kept on a coarse grid.
class Bloom {
 public:
  explicit Bloom(std::size_t size);

  // Scatters `share` of the light. Anything under `faintest` may be dropped.
  void scatter(const GlowMap& glow, float share, float faintest) noexcept;

  // The part of a row that has any bloom.
  PixelRun reach(std::size_t y) const noexcept;

  // Writes the direct plus the scattered light of that part of a row, times `gain`.
  void light_row(const GlowMap& glow, std::size_t y, PixelRun part, float gain,
                 std::span<float> row) const noexcept;

 private:
  void stretch(float faintest) noexcept;

  // The cell whose centre precedes a pixel, and the pixel's fraction of the way to the next.
  struct Between {
    std::size_t cell;
    float share;
  };

  std::size_t size_;
  std::size_t cell_;   // pixels along the side of a cell
  std::size_t cells_;  // along the side of the picture, with a border
  std::vector<Between> places_;
  std::vector<float> halo_;
  std::vector<float> grid_;  // the light of one pixel in each cell
  std::vector<float> spare_;
  std::vector<float> wide_;  // each row of cells, stretched to the picture's width
  std::vector<PixelRun> reach_;
  std::vector<float> row_;
};

}  // namespace animac
