#pragma once

#include <string>
#include <string_view>

namespace animac {

// Any bytes as printable ASCII, which can stand between double quotes.
std::string percent_encoded(std::string_view bytes);

// A % that two hexadecimal digits do not follow stays as it is.
std::string percent_decoded(std::string_view text);

}  // namespace animac
