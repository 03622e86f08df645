#include "media/csv.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace animac {

std::string csv_text(std::string_view text) {
  std::string field = trimmed(text).find_first_of("=+-@") == 0 ? "'" : "";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  // Spreadsheets in much of Europe split at semicolons, so those are quoted too.
  return text.find_first_of("\",;\t\r\n") == std::string_view::npos ? field : '"' + field + '"';
}

// Adding zero turns -0 into 0.
std::string csv_number(double number) { return fmt::format("{:.9g}", number + 0.0); }

}  // namespace animac
