#include "core/base/message_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/base/text.hpp"
#include "core/base/utf8.hpp"

namespace animac {
namespace {

// Escapes combining accents. They look like precomposed ones, but make a different name.
std::string with_accents_shown(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code >= 0x300 && code < 0x370) {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      shown += bytes;
    }
  }
  return shown;
}

}  // namespace

std::string in_quotes(std::string_view text) {
  const std::string_view shown = first_characters(text, 80);
  return fmt::format("\"{}{}\"", with_accents_shown(shown), shown == text ? "" : "...");
}

std::string listed(std::span<const std::string> items, std::string_view conjunction) {
  std::string list;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) list += i + 1 < items.size() ? ", " : fmt::format(" {} ", conjunction);
    list += items[i];
  }
  return list;
}

std::string one_of(std::span<const std::string_view> words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), in_quotes);
  return listed(quoted, "or");
}

std::string counted(std::size_t count, std::string_view thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

std::string did_you_mean(std::string_view word) {
  return fmt::format("did you mean {}?", in_quotes(word));
}

std::string suggest_among(std::string_view word, std::span<const std::string> known) {
  if (const auto meant = closest(word, known)) return did_you_mean(*meant);
  if (known.empty()) return "remove it";
  return "use " + one_of(std::vector<std::string_view>(known.begin(), known.end()));
}

std::string within(double value, double min, double max) {
  constexpr double no_real_limit = 1e20;
  if (min > -no_real_limit && max < no_real_limit)
    return fmt::format("from {:.7g} to {:.7g}", min, max);
  return value < min ? fmt::format("at least {:.7g}", min) : fmt::format("at most {:.7g}", max);
}

}  // namespace animac
