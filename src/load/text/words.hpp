#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

// Removes and returns all before the first `mark`, or else all. The mark goes too.
inline std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// A word is whatever lies between blanks. Quotes mean nothing.
inline void append_words(std::vector<std::string>& words, std::string_view text) {
  constexpr std::string_view blanks = " \t\n\v\f\r";
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    if (text.empty()) return;
    text.remove_prefix(words.emplace_back(text.substr(0, text.find_first_of(blanks))).size());
  }
}

inline std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  append_words(words, text);
  return words;
}

}  // namespace animac
