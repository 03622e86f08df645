#include "load/text/parse_number.hpp"

#include <fast_float/fast_float.h>

#include <cmath>

#include "core/base/text.hpp"

namespace animac {

std::optional<double> take_number(std::string_view& text) {
  // fast_float takes no plus sign, and does take "inf" and "nan".
  const std::size_t sign = text.starts_with('+') || text.starts_with('-') ? 1 : 0;
  if (text.size() == sign || (text[sign] != '.' && (text[sign] < '0' || text[sign] > '9')))
    return std::nullopt;
  const char* const end = text.data() + text.size();
  double number = 0;
  const auto read = fast_float::from_chars(&text[text[0] == '+' ? 1 : 0], end, number);
  if (read.ec == std::errc::invalid_argument) return std::nullopt;
  text = {read.ptr, end};
  return number;
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  const std::optional<double> number = take_number(text);
  return number && text.empty() && std::isfinite(*number) ? number : std::nullopt;
}

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  while (!text.empty()) {
    if (const auto number = take_number(text)) {
      numbers.push_back(*number);
    } else {
      text.remove_prefix(1);
    }
  }
  return numbers;
}

}  // namespace animac
