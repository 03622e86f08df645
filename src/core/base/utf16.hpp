#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace animac {

// A file's text in UTF-8, if it was saved in UTF-16. Any byte order mark stays.
std::optional<std::string> from_utf16(std::string_view bytes);

}  // namespace animac
