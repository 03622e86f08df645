#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <variant>

namespace animac {

// The types i, h, f, d, T and F are numbers, which may be NaN or infinite; s and S are text. A last
// I or N is a trigger, and gives no argument.
using OscArgument = std::variant<double, std::string_view>;

// Valid only during the callback that receives it.
struct OscMessage {
  std::string_view address;  // begins with a slash, and may be a pattern
  std::span<const OscArgument> arguments;
};

inline constexpr int max_osc_bundle_depth = 8;
inline constexpr std::size_t max_osc_address_bytes = 1024;  // which bounds the work of matching it

// Passes a packet's messages to `take` in order, ignoring bundles' time tags. Returns how many
// parts were skipped as malformed, over those limits, or holding an unsupported type.
int read_osc_packet(std::span<char> packet, const std::function<void(const OscMessage&)>& take);

}  // namespace animac
