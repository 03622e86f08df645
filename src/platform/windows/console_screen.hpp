#pragma once

#include <memory>
#include <optional>
#include <span>

namespace animac {

// A screen of cells that takes the place of a Windows console's text for as long as it lives.
class ConsoleScreen {
 public:
  // Bits of a cell's colour. Shifted up by `background`, they are those of what lies behind it.
  static constexpr unsigned blue = 1, green = 2, red = 4, bright = 8, background = 4;

  struct Cell {
    wchar_t character = L' ';  // a wide one also covers the next cell
    unsigned colour = 0;
  };

  struct Press {
    enum class Kind { character, function, up, down, left, right, page_up, page_down, back_tab };
    Kind kind = Kind::character;
    int number = 0;  // the character, or which function key from 0
  };

  // Null if there is no console.
  static std::unique_ptr<ConsoleScreen> open();
  ~ConsoleScreen();
  ConsoleScreen(const ConsoleScreen&) = delete;
  ConsoleScreen& operator=(const ConsoleScreen&) = delete;

  // These follow the window's size, as keys are read.
  int rows() const noexcept { return rows_; }
  int columns() const noexcept { return columns_; }

  std::optional<Press> read_key();
  void show(std::span<const Cell> cells, int columns);  // row by row

 private:
  explicit ConsoleScreen(void* buffer);
  void measure();

  void* buffer_;
  int rows_ = 0, columns_ = 0;
};

}  // namespace animac
