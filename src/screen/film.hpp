#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace animac {

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  // sRGB, three bytes a pixel, in rows from the top
};

// Develops a phosphor's glow into what a camera would see. The exposure follows the area that the
// light is spread over, as an operator's hand on the intensity knob would, so it suits a stick
// figure and a dense skin at any size. It ignores how much light there is: a fade still fades.
class Film {
 public:
  explicit Film(int size);

  // From 0 to 1 for each pixel, with no bloom; a typical lit line is about 0.7. Valid until the
  // next call.
  std::span<const float> brightness(std::span<const float> glow);

  // Green, with a soft bloom, and pale where it is hot. Valid until the next call.
  const Picture& picture(std::span<const float> glow);

 private:
  float exposure(std::span<const float> glow) const noexcept;
  void scatter(std::span<const float> glow) noexcept;

  std::size_t size_;
  std::size_t cell_;   // pixels along the side of a cell of bloom
  std::size_t cells_;  // along the side of the picture, with a border
  std::vector<float> halo_;
  std::vector<float> bloom_;
  std::vector<float> spare_;
  std::vector<float> wide_bloom_;  // each row of cells, stretched to the picture's width
  std::vector<float> row_;
  std::vector<float> brightness_;
  Picture picture_;
};

}  // namespace animac
