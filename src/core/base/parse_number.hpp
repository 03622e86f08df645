#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace animac {

// Parses and removes a decimal number from the front of `text`, if there is one. Ignores the
// locale.
std::optional<double> take_number(std::string_view& text);

// A finite decimal number and nothing else, whatever the locale.
std::optional<double> parse_number(std::string_view text);

// Every number in `text`, whatever lies between them.
std::vector<double> numbers_in(std::string_view text);

}  // namespace animac
