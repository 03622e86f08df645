#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

using PlotColour = std::array<std::uint8_t, 3>;

// An image on which rectangles and text are drawn, clipped to its edges.
class PlotCanvas {
 public:
  static constexpr int text_height = 16;

  PlotCanvas(int width, int height, PlotColour paper);

  // Edges may be fractional: each pixel is blended by its coverage.
  void fill(double left, double top, double right, double bottom, PlotColour ink,
            double opacity = 1);

  // The font has ASCII alone; any other character is a question mark.
  void write(int left, int top, std::string_view text, PlotColour ink);
  static int width_of(std::string_view text);
  // Replaces enough of the text's middle with dots to fit `width`.
  static std::string shortened(std::string_view text, int width);

  std::string png() const;

 private:
  int width_, height_;
  std::vector<std::uint8_t> rgb_;
};

}  // namespace animac
