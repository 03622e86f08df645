#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "core/base/diagnostic.hpp"

namespace animac::adl {

// A location in a script. It is kept small, because every token has one.
struct ScriptLocation {
  const std::string* file = nullptr;
  int line = 0;
  int column = 0;

  SourceLocation place() const { return {*file, line, column}; }
  [[noreturn]] void fail(std::string what, std::string remedy) const {
    throw Error(place(), std::move(what), std::move(remedy));
  }
};

struct Token {
  enum class Kind { end, word, number, string, symbol };

  Kind kind = Kind::end;
  std::string text;  // a string's has no quotes or escapes; the end's is what has ended
  double number = 0;
  ScriptLocation location;

  bool is(std::string_view symbol) const noexcept { return kind == Kind::symbol && text == symbol; }
  bool is_name() const noexcept { return kind == Kind::word || kind == Kind::string; }
  std::string describe() const;
};

inline constexpr std::size_t max_name_length = 100;
inline constexpr std::size_t max_string_length = 4096;

// A formula, which is a string within a file of another kind.
struct FormulaText {
  std::string_view text;
  std::span<const ScriptLocation> locations;  // of each character, and then of the end
};

// Splits decoded text into tokens, with a lookahead of three. Throws Error.
class Lexer {
 public:
  Lexer(std::string_view text, const std::string& file);  // both outlive it
  explicit Lexer(const FormulaText& formula);

  const Token& peek(std::size_t ahead = 0) const { return ahead_.at(ahead); }
  Token take();
  bool accept(std::string_view symbol);
  // The end of the last token taken, which is where a missing token is reported.
  ScriptLocation previous_end() const noexcept { return ends_.front(); }

 private:
  void read_ahead();
  void advance(std::size_t bytes) noexcept;
  void skip_blanks();
  void skip_comment();
  Token scan();
  void scan_number(Token& token);
  void scan_string(Token& token);

  std::string_view rest_;
  ScriptLocation location_;
  std::span<const ScriptLocation> formula_locations_;  // from `location_` on; none in a script
  std::array<Token, 3> ahead_;
  std::array<ScriptLocation, 4> ends_;
};

constexpr bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) noexcept { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_in_name(char c) noexcept { return is_letter(c) || is_digit(c) || c == '_'; }

// The letters, digits and underscores that a text starts with.
std::string_view leading_name(std::string_view text) noexcept;

// How many bytes the /* comment */ at the start of a text has, or npos. They nest, as in POV-Ray.
std::size_t comment_size(std::string_view text) noexcept;

}  // namespace animac::adl
