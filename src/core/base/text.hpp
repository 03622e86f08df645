#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace animac {

// The text with control characters and broken UTF-8 written as \xNN, so that nothing in a user's
// file can drive their terminal.
std::string printable(std::string_view text);

std::string lower_case(std::string_view text);  // ASCII letters only
std::string_view trimmed(std::string_view text);

// The candidate that `word` is most likely a misspelling of, if any is near enough.
std::optional<std::string> closest(std::string_view word, std::span<const std::string> candidates);

// FNV-1a, which is the same on every platform.
std::uint32_t hash_of(std::string_view text) noexcept;

// Whether `text` fits `pattern`, in which * stands for any run of characters.
bool glob_matches(std::string_view pattern, std::string_view text) noexcept;

}  // namespace animac
