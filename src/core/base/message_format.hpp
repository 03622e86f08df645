#pragma once

#include <span>
#include <string>
#include <string_view>

namespace animac {

// The user's text in quotes, truncated if it is long.
std::string in_quotes(std::string_view text);

// "a", "b" or "c"
std::string one_of(std::span<const std::string_view> words);

// a, b and c
std::string listed(std::span<const std::string> items, std::string_view conjunction);

// "1 bone", "2 bones"
std::string counted(std::size_t count, std::string_view thing);

std::string did_you_mean(std::string_view word);

// The remedy for a word that is not one of `known`: suggests the nearest, or else lists them all.
std::string suggest_among(std::string_view word, std::span<const std::string> known);

// "from 0 to 1", "at least 0" or "at most 1": whichever best explains why `value` is out of range.
std::string within(double value, double min, double max);

}  // namespace animac
