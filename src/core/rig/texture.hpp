#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace animac {

// A decoded picture: red, green, blue and alpha from 0 to 65535, the top row first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint16_t> rgba;
};

// A picture, prefiltered to every width and every height that the beam may resolve. The two differ
// widely: one is set by the line spacing, and the other by the beam's speed.
class Texture {
 public:
  enum class Use {
    thickness,  // a texel is its grey in the low 16 bits, and its right-hand neighbour's above
    light,      // a texel is linear red, green and blue, 10 bits each from the lowest up
  };
  static constexpr int default_max_side = 362;
  static constexpr int light_bits = 10;

  // One filtered size, the bottom row first. Each row ends with a copy of its first texel, and the
  // top row comes twice, so that every texel has neighbours.
  struct Level {
    const std::int32_t* texels;
    int width, height;
    float darkest, lightest;  // grey, from 0 to 1

    int pitch() const noexcept { return width + 1; }
  };

  // What is transparent counts as black.
  Texture(const Image& image, Use use, int max_side = default_max_side);

  // Rebuilds it in place from an image of the same size.
  void refill(const Image& image);

  // The finest level within the given width and height in texels, or else the coarsest.
  Level level(float most_width, float most_height) const noexcept;

  float aspect() const noexcept { return aspect_; }  // the image's width over its height

 private:
  Use use_;
  float aspect_;
  std::vector<int> widths_, heights_;           // descending
  std::vector<std::size_t> starts_;             // of each level, by height and then by width
  std::vector<std::pair<float, float>> greys_;  // the grey range of each level
  std::vector<std::int32_t> texels_;
};

}  // namespace animac
