#include "core/base/message_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/base/text.hpp"

namespace animac {
namespace {

// Escapes combining accents. They look like precomposed ones, but make a different name.
std::string with_accents_shown(std::string_view text) {
  std::string shown;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const unsigned lead = static_cast<unsigned char>(text[i]);
    const unsigned next = i + 1 < text.size() ? static_cast<unsigned char>(text[i + 1]) : 0;
    const unsigned code = (lead & 0x1fU) << 6U | (next & 0x3fU);
    if (lead >> 5U == 6 && next >> 6U == 2 && code >= 0x300 && code < 0x370) {
      shown += fmt::format("\\u{:04x}", code);
      ++i;
    } else {
      shown += text[i];
    }
  }
  return shown;
}

}  // namespace

std::string in_quotes(std::string_view text) {
  std::size_t longest = 80;
  if (text.size() <= longest) return fmt::format("\"{}\"", with_accents_shown(text));
  while (longest > 0 && (text[longest] & 0xc0) == 0x80) --longest;  // to a whole character
  return fmt::format("\"{}...\"", with_accents_shown(text.substr(0, longest)));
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
