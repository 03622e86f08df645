#include "load/text/csv_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/text/byte_order_marks.hpp"
#include "load/text/parse_number.hpp"

namespace animac {
namespace {

// Trims what pasting leaves around a cell: plain, no-break and zero-width spaces, and byte order
// marks.
std::string_view trim_unicode_spaces(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    text = trimmed(text);
    before = text.size();
    if (text.empty() || ((text.front() | text.back()) & 0x80) == 0) break;
    for (const std::string_view blank : {"\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

// Like 1,234.5 or 1 234: some digits, a separator, and three more.
bool has_thousands_separator(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::string_view marks = ".,' \xc2\xa0\xe2\x80\xaf";  // and two no-break spaces
  const auto take = [&](std::string_view any_of) {
    const std::size_t count = std::min(text.find_first_not_of(any_of), text.size());
    text.remove_prefix(count);
    return count;
  };
  take("+-");
  return take(digits) > 0 && take(marks) > 0 && take(digits) == 3 &&
         (text.empty() || take(marks) > 0);
}

}  // namespace

CsvReader::CsvReader(ByteStream file) : name_(file.name), file_(std::move(file)) {}

bool CsvReader::fill() {
  const std::string bytes = file_.take(65536);
  bytes_read_ += static_cast<double>(bytes.size());
  if (!decoder_) decoder_.emplace(bytes, name_, TextOptions{.keep_stray_bytes = true});
  text_.erase(0, std::exchange(taken_, 0));
  decoder_->decode(bytes, bytes.empty(), text_, line_number_ + 1);
  return !bytes.empty();
}

bool CsvReader::next_line() {
  std::size_t size = 0;
  do {
    size = std::min(text_.find('\n', taken_ + size), text_.size()) - taken_;
    if (size > max_csv_line_bytes) {
      throw Error({name_, line_number_ + 1, 1},
                  fmt::format("this line is over the limit of {} MB", max_csv_line_bytes >> 20U),
                  "check that it is the file you meant");
    }
  } while (taken_ + size == text_.size() && fill());
  if (taken_ == text_.size()) return false;
  line_.assign(text_, taken_, size);
  taken_ = std::min(taken_ + size + 1, text_.size());
  if (++line_number_ > max_csv_lines) {
    throw Error({name_, line_number_, 1},
                fmt::format("the file is over the limit of {} lines", max_csv_lines), "split it");
  }
  line_.erase(0, byte_order_marks_size(line_));   // joined files
  if (line_.ends_with('\x1a')) line_.pop_back();  // DOS's end of file
  return true;
}

// False if the last cell's quotes are not closed.
bool CsvReader::split() {
  const std::string_view line = line_;
  cells_.clear();
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (cells_.size() == max_csv_columns) {
      throw Error({name_, line_number_, 1},
                  fmt::format("this row is over the limit of {} columns", max_csv_columns),
                  "check that it is the file you meant");
    }
    at = std::min(line.find_first_not_of(' ', at), line.size());
    Cell& cell = cells_.emplace_back();
    cell.offset = at;
    while (at < line.size() && line[at] == '"') {
      const std::size_t close = line.find('"', at + 1);
      if (close == std::string_view::npos) return false;
      if (at != cell.offset) cell.text += '"';
      cell.text += line.substr(at + 1, close - at - 1);
      at = close + 1;
    }
    const std::size_t end = std::min(line.find(separator_, at), line.size());
    cell.text += line.substr(at, end - at);
    if (const std::string_view bare = trim_unicode_spaces(cell.text);
        bare.size() != cell.text.size())
      cell.text = std::string(bare);
    at = end;
  }
  while (!cells_.empty() && cells_.back().text.empty()) cells_.pop_back();
  return true;
}

bool CsvReader::find_header(const std::function<bool(std::string_view)>& is_key) {
  std::string separators = ",;\t|";
  std::string first_line;
  int first_number = 1;
  while (line_number_ < max_csv_header_line && next_line()) {
    std::string hint = lower_case(line_.substr(0, 8));
    std::erase(hint, '"');
    if (hint.starts_with("sep=") && hint.size() > 4) {
      separators.insert(separators.begin(), hint[4]);
      continue;
    }
    for (const char separator : separators) {
      separator_ = separator;
      if (split() && std::ranges::any_of(cells_, is_key, &Cell::text)) return true;
    }
    if (!trimmed(first_line).empty()) continue;
    first_line = line_;
    first_number = line_number_;
  }
  line_ = first_line;
  line_number_ = first_number;
  separator_ = line_[std::min(line_.find_first_of(separators), line_.size())];
  split();
  return false;
}

bool CsvReader::next_row() {
  while (next_line()) {
    if (line_ == "#" || line_.starts_with("# ")) continue;  // and not a spreadsheet's #REF!
    if (!split())
      throw Error(place(size() - 1), "this quote is not closed", "close it on this line");
    if (size() > 0) return true;
  }
  return false;
}

std::optional<double> CsvReader::number(std::size_t cell) {
  const std::string_view text = (*this)[cell];
  std::optional<double> number = parse_number(text);
  if (number) {
    if (text.find('.') != std::string_view::npos) check_decimal_mark(cell, '.');
    return number;
  }
  std::string plain(text);
  if (plain.starts_with("\xe2\x88\x92")) plain.replace(0, 3, 1, '-');  // Unicode minus
  const std::size_t mark = plain.find_first_of(".,");
  const char written = mark == std::string::npos ? '\0' : std::exchange(plain[mark], '.');
  number = parse_number(plain);
  if (!number && has_thousands_separator(plain)) {
    throw Error(place(cell), in_quotes(text) + " has a mark between its thousands",
                "write numbers like 1234.5");
  }
  if (!number || written == 0) return number;
  const bool may_be_thousands = written == ',' && separator_ == ',' && decimal_mark_ == 0 &&
                                plain.size() - mark == 4 && std::abs(*number) >= 1;
  if (may_be_thousands) {
    throw Error(place(cell), fmt::format("the comma in {} could mark thousands", in_quotes(text)),
                "write numbers like 1234.5");
  }
  check_decimal_mark(cell, written);
  return number;
}

void CsvReader::check_decimal_mark(std::size_t cell, char mark) {
  if (decimal_mark_ == mark) return;
  if (decimal_mark_ != 0) {
    throw Error(place(cell),
                fmt::format("{} has a {}, and line {} has a decimal {}", in_quotes((*this)[cell]),
                            mark == '.' ? "point" : "comma", decimal_line_,
                            mark == '.' ? "comma" : "point"),
                "keep to one, and put nothing between thousands");
  }
  decimal_mark_ = mark;
  decimal_line_ = line_number_;
}

SourceLocation CsvReader::place(std::size_t cell) const {
  const std::size_t offset = cell < size() ? cells_[cell].offset : line_.size();
  return {name_, line_number_, place_in(line_, offset, name_).column};
}

double CsvReader::fraction_read() const noexcept {
  return file_.size > 0 ? std::min(bytes_read_ / static_cast<double>(file_.size), 1.0) : 0;
}

}  // namespace animac
