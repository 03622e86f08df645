#pragma once

#include <functional>

#include "screen/screen.hpp"
#include "ui/terminal/terminal.hpp"

namespace animac {

struct TextBox {
  int row = 0;
  int column = 0;
  int height = 0;
  int width = 0;
};

// The screen as it looks now, a dot for each pixel.
BraillePicture to_braille(Screen& screen);

// The virtual scope, as a part of a terminal's screen.
class ScopePane {
 public:
  // Whether anything to be highlighted lies within `margin` of this point of the screen.
  using Mark = std::function<bool(float x, float y, float margin)>;

  explicit ScopePane(const ScreenSetup& setup);

  // Output samples, interleaved. After a long gap only the latest matter.
  void feed(std::span<const float> samples);

  // As large as fits, square, in the middle of the box.
  void draw(Terminal& terminal, const TextBox& box, const Mark& mark = {});

 private:
  std::size_t max_samples_;
  Screen screen_;
};

}  // namespace animac
