#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "load/resources/byte_stream.hpp"
#include "load/text/text_decoder.hpp"

namespace animac {

inline constexpr std::size_t max_csv_line_bytes = std::size_t{8} << 20U;
inline constexpr std::size_t max_csv_columns = 65536;
inline constexpr int max_csv_lines = 100'000'000;
inline constexpr int max_csv_header_line = 20;

// Reads CSV as spreadsheets and people write it, a row at a time, in constant memory. A row is one
// line. Every call may throw Error.
class CsvReader {
 public:
  explicit CsvReader(ByteStream file);

  // Advances to the first row with a cell that satisfies `is_key`, and detects the separator from
  // it. Returns false if there is none near the top; the current row is then the first non-empty
  // one.
  bool find_header(const std::function<bool(std::string_view)>& is_key);

  // Skips rows that are empty or start with "# ". Returns false at the end.
  bool next_row();

  // Cells come without quotes or surrounding blanks. Trailing empty cells are dropped.
  std::size_t size() const noexcept { return cells_.size(); }
  std::string_view operator[](std::size_t cell) const noexcept {
    return cell < size() ? std::string_view(cells_[cell].text) : "";
  }

  // Empty if the cell is not a number. A file must use only decimal points or only decimal commas.
  std::optional<double> number(std::size_t cell);

  const std::string& name() const noexcept { return name_; }
  char separator() const noexcept { return separator_; }
  SourceLocation place(std::size_t cell) const;
  double fraction_read() const noexcept;

 private:
  struct Cell {
    std::string text;
    std::size_t offset = 0;
  };

  bool fill();
  bool next_line();
  bool split();
  void check_decimal_mark(std::size_t cell, char mark);

  std::string name_;
  ByteStream file_;
  double bytes_read_ = 0;
  std::optional<TextDecoder> decoder_;
  std::string text_;
  std::size_t taken_ = 0;

  std::string line_;
  int line_number_ = 0;
  std::vector<Cell> cells_;
  char separator_ = ',';
  char decimal_mark_ = 0;
  int decimal_line_ = 0;
};

}  // namespace animac
