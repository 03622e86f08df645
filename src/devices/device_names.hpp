#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

// The indices of the `names` that match `wanted`: exact matches, or else case-insensitive ones, or
// else those that contain it.
std::vector<std::size_t> match_name(std::string_view wanted, std::span<const std::string> names);

// Removes the numbers that ALSA assigns in order of plugging in: " 24:0" after a MIDI port, and the
// 2 of "(hw:2,0)" after a sound card.
std::string stable_name(std::string_view name);

// "a", "b" or "c"
std::string quoted_choices(std::span<const std::string> names);

}  // namespace animac
