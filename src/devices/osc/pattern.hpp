#pragma once

#include <string_view>

namespace animac {

// Whether one part of an address, between slashes, fits a pattern of ? * [a-z] [!a] and {a,b}.
// A bracket left open fits nothing. The time is at most in proportion to the lengths' product.
bool osc_matches(std::string_view pattern, std::string_view part);

}  // namespace animac
