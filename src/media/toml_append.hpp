#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace animac {

// Adds to a user's TOML file, or creates it: `tables` at the end, and the lines `top_keys` below
// its opening comment. Both are decoded text, and are converted to the file's encoding and line
// ends. Existing bytes are kept. Throws Error, leaving the file unchanged, if it cannot be written
// or would not be valid TOML.
void append_to_toml(const std::filesystem::path& path, std::string_view tables,
                    std::string_view top_keys = {});

// Encodes text with the same encoding and line ends as `bytes`.
std::string encode_like(std::string_view bytes, std::string_view plain);

}  // namespace animac
