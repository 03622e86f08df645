#pragma once

#include <string>
#include <string_view>

namespace animac {

// Text as one field, quoted as RFC 4180 asks. What a spreadsheet would run as a formula gets an
// apostrophe in front.
std::string csv_text(std::string_view text);

// With nine significant digits, which give any float back exactly.
std::string csv_number(double number);

}  // namespace animac
