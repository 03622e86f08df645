#pragma once

#include <optional>
#include <string_view>

#include "core/rig/rig.hpp"

namespace animac {

// A finite decimal number and nothing else, whatever the locale.
std::optional<double> parse_number(std::string_view text);

// Sets the rig's rest values from "PATH=VALUE", where PATH is any target. Throws UsageError.
void apply_setting(Rig& rig, std::string_view setting);

}  // namespace animac
