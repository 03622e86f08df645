#include "load/adl/language/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/message_format.hpp"
#include "core/base/utf8.hpp"
#include "load/text/parse_number.hpp"

namespace animac::adl {

std::string_view leading_name(std::string_view text) noexcept {
  return text.substr(0, std::ranges::find_if_not(text, is_in_name) - text.begin());
}

std::size_t comment_size(std::string_view text) noexcept {
  int depth = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (pair != "/*" && pair != "*/") continue;
    depth += pair == "/*" ? 1 : -1;
    ++at;
    if (depth == 0) return at + 1;
  }
  return std::string_view::npos;
}

std::string Token::describe() const {
  return kind == Kind::end ? "the end of the " + text : in_quotes(text);
}

Lexer::Lexer(std::string_view text, const std::string& file) : rest_(text), location_{&file, 1, 1} {
  read_ahead();
}

Lexer::Lexer(const FormulaText& formula)
    : rest_(formula.text),
      location_(formula.locations.front()),
      formula_locations_(formula.locations) {
  read_ahead();
}

void Lexer::read_ahead() {
  ends_.fill(location_);
  for (std::size_t i = 0; i < ahead_.size(); ++i) take();
}

Token Lexer::take() {
  Token taken = std::move(ahead_.front());
  std::shift_left(ahead_.begin(), ahead_.end(), 1);
  std::shift_left(ends_.begin(), ends_.end(), 1);
  ahead_.back() = scan();
  ends_.back() = location_;
  return taken;
}

bool Lexer::accept(std::string_view symbol) {
  if (!peek().is(symbol)) return false;
  take();
  return true;
}

void Lexer::advance(std::size_t bytes) noexcept {
  const std::string_view passed = rest_.substr(0, bytes);
  for (std::string_view rest = passed; !rest.empty();) {
    ++location_.column;
    if (take_character(rest).code == '\n') location_ = {location_.file, location_.line + 1, 1};
    if (formula_locations_.size() > 1) {
      formula_locations_ = formula_locations_.subspan(1);
      location_ = formula_locations_.front();
    }
  }
  rest_.remove_prefix(passed.size());
}

void Lexer::skip_comment() {
  const std::size_t size = comment_size(rest_);
  if (size == std::string_view::npos) location_.fail("this comment never ends", "close it with */");
  advance(size);
}

void Lexer::skip_blanks() {
  constexpr std::string_view no_break_space = "\xc2\xa0";  // comes with text from the web
  while (true) {
    advance(rest_.find_first_not_of(" \t\n\r\f\v"));
    if (rest_.starts_with("//")) {
      advance(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      skip_comment();
    } else if (rest_.starts_with(no_break_space)) {
      advance(no_break_space.size());
    } else {
      return;
    }
  }
}

void Lexer::scan_number(Token& token) {
  std::string_view after = rest_;
  const std::optional<double> number = take_number(after);
  const std::size_t size = rest_.size() - after.size();
  token.text = rest_.substr(0, size + leading_name(after).size());
  if (token.text.size() > size || after.starts_with('.')) {
    location_.fail(in_quotes(token.text) + " is neither a number nor a name",
                   "leave out any unit, and start a name with a letter");
  }
  if (!number || !std::isfinite(*number))
    location_.fail("this number is too large", "use a lesser one");
  token.number = *number;
  advance(size);
}

// Any other backslash is literal, so that a Windows path can be written unchanged.
void Lexer::scan_string(Token& token) {
  std::size_t at = 1;
  for (; at < rest_.size() && rest_[at] != '"' && rest_[at] != '\n'; ++at) {
    if (rest_.substr(at).starts_with("\\\"") || rest_.substr(at).starts_with("\\\\")) ++at;
    token.text += rest_[at];
  }
  if (at == rest_.size() || rest_[at] != '"')
    location_.fail("this string never ends", "close it with \" on the same line");
  if (token.text.size() > max_string_length)
    location_.fail("this string is too long", fmt::format("keep to {} bytes", max_string_length));
  advance(at + 1);
}

Token Lexer::scan() {
  skip_blanks();
  Token token{.location = location_};
  if (rest_.empty()) {
    token.text = formula_locations_.empty() ? "file" : "formula";
    return token;
  }

  const char first = rest_.front();
  if (is_digit(first) || (first == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
    token.kind = Token::Kind::number;
    scan_number(token);
  } else if (first == '"') {
    token.kind = Token::Kind::string;
    scan_string(token);
  } else if (is_in_name(first)) {
    token.kind = Token::Kind::word;
    token.text = leading_name(rest_);
    if (first == '_') location_.fail("a name cannot start with _", "start it with a letter");
    if (token.text.size() > max_name_length)
      location_.fail("this name is too long",
                     fmt::format("keep to {} characters", max_name_length));
    advance(token.text.size());
  } else if (std::string_view("{}()<>;,.+-*/!=&|?:#").find(first) != std::string_view::npos) {
    constexpr auto pairs = std::to_array<std::string_view>({"<=", ">=", "!=", "==", "&&", "||"});
    token.kind = Token::Kind::symbol;
    token.text = rest_.substr(0, std::ranges::count(pairs, rest_.substr(0, 2)) + 1);
    advance(token.text.size());
    if (token.text.back() == first) token.text = first;  // POV-Ray writes == && || as = & |
  } else {
    location_.fail(in_quotes(first_characters(rest_, 1)) + " has no meaning here",
                   first == '^' ? "write pow(a, b)"
                   : first == '%'
                       ? "write mod(a, b)"
                       : "use plain signs and quotes, and put an unusual name in \"quotes\"");
  }
  return token;
}

}  // namespace animac::adl
