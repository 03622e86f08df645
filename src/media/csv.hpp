#pragma once

#include <string>
#include <string_view>

namespace animac {

// Text as one field, quoted per RFC 4180. Text that a spreadsheet would run as a formula gets a
// leading apostrophe.
std::string csv_text(std::string_view text);

// Uses nine significant digits, so any float round-trips exactly.
std::string csv_number(double number);

}  // namespace animac
