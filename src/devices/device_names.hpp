#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

// Which of `names` the user means by `wanted`: those that are exactly it, or else those that are
// it in another letter case, or else those that hold it.
std::vector<std::size_t> match_name(std::string_view wanted, std::span<const std::string> names);

// Less the numbers that ALSA gives out in order of plugging in: " 24:0" after a MIDI port, and
// the 2 of "(hw:2,0)" after a card.
std::string stable_name(std::string_view name);

// "a", "b" or "c"
std::string quoted_choices(std::span<const std::string> names);

}  // namespace animac
