#pragma once

#include <vector>

#include "core/base/diagnostic.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// One for each bone whose line art has more detail than a frame holds at this rate.
std::vector<Diagnostic> detail_warnings(const Rig& rig, double rate_hz);

}  // namespace animac
