#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace animac {

// Adds to a TOML file that a user wrote, or makes it: `tables` at its end, and the lines
// `top_keys` below its opening comment. Both are plain text, and take on the file's encoding and
// line ends. Every byte that was there stays. Throws Error, and leaves the file alone, if it
// cannot be written or would not be TOML.
void append_to_toml(const std::filesystem::path& path, std::string_view tables,
                    std::string_view top_keys = {});

// Plain text in the encoding and line ends of these bytes.
std::string encode_like(std::string_view bytes, std::string_view plain);

}  // namespace animac
