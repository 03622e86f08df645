#include "core/base/parse_number.hpp"

#include <array>
#include <cmath>
#include <locale>
#include <sstream>

namespace animac {
namespace {

double take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative ? -1 : 1;
}

// Appends the digits to `value`, and returns how many there were.
int take_digits(std::string_view& text, double& value) {
  int count = 0;
  for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1), ++count) {
    value = value * 10 + (text[0] - '0');
  }
  return count;
}

}  // namespace

std::optional<double> take_number(std::string_view& text) {
  std::string_view rest = text;
  const double sign = take_sign(rest);
  double value = 0;
  const int whole = take_digits(rest, value);
  int decimals = 0;
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    decimals = take_digits(rest, value);
  }
  if (whole + decimals == 0) return std::nullopt;
  text = rest;

  double exponent = 0;
  if (rest.starts_with('e') || rest.starts_with('E')) {
    rest.remove_prefix(1);
    const double exponent_sign = take_sign(rest);
    if (take_digits(rest, exponent) > 0) text = rest;
    exponent *= exponent_sign;
  }
  constexpr std::array tens{1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
  if (exponent == 0 && decimals < std::ssize(tens)) return sign * value / tens[decimals];
  return value == 0 ? 0 : sign * value * std::pow(10.0, exponent - decimals);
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

std::optional<double> parse_number(std::string_view text) {
  std::istringstream stream{std::string(trimmed(text))};
  stream.imbue(std::locale::classic());
  double number = 0;
  if (stream >> number && stream.eof() && std::isfinite(number)) return number;
  return std::nullopt;
}

}  // namespace animac
