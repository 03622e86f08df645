#pragma once

#include <string_view>

#include "core/rig/rig.hpp"

namespace animac {

// Sets the rig's rest values from "PATH=VALUE", where PATH is any target. Throws UsageError.
void apply_setting(Rig& rig, std::string_view setting);

}  // namespace animac
