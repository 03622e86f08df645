#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string_view>

#include "app/live/input/key.hpp"
#include "ui/terminal/braille.hpp"

namespace animac {

inline constexpr std::chrono::milliseconds picture_period{33};

enum class Emphasis { plain, faint, accent, chosen, alarm };

// Takes over the terminal through curses or Windows's console, and restores it on destruction.
// Redraw each frame completely between `clear_frame` and `show`. Anything outside the terminal is
// clipped.
class Terminal {
 public:
  // Null if there is no capable interactive terminal.
  static std::unique_ptr<Terminal> open();
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  // These follow the window's size, as keys are read.
  int rows() const noexcept;
  int columns() const noexcept;

  // The next press, if one is waiting.
  std::optional<int> read_key();

  void clear_frame();
  // Any bytes are safe. Uses at most `width` columns, and returns the one after the text.
  int write(int row, int column, std::string_view text, Emphasis emphasis = Emphasis::plain,
            int width = 1 << 15);
  void draw(int row, int column, const BraillePicture& picture);
  // Corner marks just inside a box, as on a graticule.
  void mark_corners(int row, int column, int height, int width);
  void show();

 private:
  struct State;
  explicit Terminal(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace animac
