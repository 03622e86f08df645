#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/base/utf8.hpp"

namespace animac {
namespace {

// Counts the insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`.
// Stops early and returns `enough` once it must be that many.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t enough) {
  const auto [a_rest, b_rest] = std::ranges::mismatch(a, b);
  a = {a_rest, a.end()};
  b = {b_rest, b.end()};
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(old.begin(), old.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
    if (std::ranges::min(row) >= enough) return enough;
    older.swap(old);
    old.swap(row);
  }
  return old.back();
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    const bool is_control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    if (is_control || code == Utf8Character::malformed) {
      for (const unsigned char byte : bytes) safe += fmt::format("\\x{:02x}", byte);
    } else {
      safe += bytes;
    }
  }
  return safe;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::optional<std::string> closest(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t most_edits = 3;
  const std::string lower = lower_case(word);
  std::size_t least = std::min((word.size() + 2) / 3, most_edits) + 1;
  std::optional<std::string> best;
  for (const std::string& candidate : candidates) {
    const std::size_t longer = std::max(word.size(), candidate.size());
    if (longer - std::min(word.size(), candidate.size()) >= least) continue;
    const std::size_t edits = edit_distance(lower, lower_case(candidate), least);
    if (edits < std::min(least, longer)) {
      least = edits;
      best = candidate;
    }
  }
  return best;
}

bool glob_matches(std::string_view pattern, std::string_view text) noexcept {
  // On a mismatch only the latest * need take more, so this never goes exponential.
  std::size_t p = 0;
  std::size_t star = std::string_view::npos;
  std::size_t taken = 0;
  for (std::size_t t = 0; t < text.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = p++;
      taken = t;
    } else if (p < pattern.size() && pattern[p] == text[t]) {
      ++p;
      ++t;
    } else if (star != std::string_view::npos) {
      p = star + 1;
      t = ++taken;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

std::uint32_t hash_of(std::string_view text) noexcept {
  std::uint32_t hash = 2166136261;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619;
  return hash;
}

}  // namespace animac
