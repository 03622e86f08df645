#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

using PlotColour = std::array<std::uint8_t, 3>;

// A picture that takes boxes and lettering. What falls outside is lost.
class PlotCanvas {
 public:
  static constexpr int text_height = 16;

  PlotCanvas(int width, int height, PlotColour paper);

  // The edges need not be whole: a pixel takes as much ink as is over it.
  void fill(double left, double top, double right, double bottom, PlotColour ink,
            double opacity = 1);

  // The font has ASCII alone; any other character is a question mark.
  void write(int left, int top, std::string_view text, PlotColour ink);
  static int width_of(std::string_view text);
  // With dots in place of as much of its middle as need be.
  static std::string shortened(std::string_view text, int width);

  std::string png() const;

 private:
  int width_, height_;
  std::vector<std::uint8_t> rgb_;
};

}  // namespace animac
