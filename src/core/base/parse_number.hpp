#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace animac {

// Takes a decimal number off the front of `text`, if one is there. No locale affects it.
std::optional<double> take_number(std::string_view& text);

// Every number in `text`, whatever lies between them.
std::vector<double> numbers_in(std::string_view text);

}  // namespace animac
