#pragma once

#include <vector>

#include "screen/glow_map.hpp"

namespace animac {

// The light that strays in the phosphor and the glass. It is smooth, so a coarse grid holds it.
class Bloom {
 public:
  explicit Bloom(std::size_t size);

  // `share` of the light strays. What is under `faintest` may be dropped.
  void scatter(const GlowMap& glow, float share, float faintest) noexcept;

  // Where on a row there is any.
  PixelRun reach(std::size_t y) const noexcept;

  // Writes the direct and the stray light of that part of a row, times `gain`.
  void light_row(const GlowMap& glow, std::size_t y, PixelRun part, float gain,
                 std::span<float> row) const noexcept;

 private:
  void stretch(float faintest) noexcept;

  // The cell whose centre comes before a pixel, and how far the pixel is toward the next.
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
