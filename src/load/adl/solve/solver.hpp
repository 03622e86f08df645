#pragma once

#include "load/adl/script.hpp"

namespace animac::adl {

// Works out every segment: by its own laws, then from its neighbours, then from defaults. It gives
// each component its curve. A last segment with no end gets `end_s`, if there is one. Throws Error.
void solve(Script& script, std::optional<double> end_s = std::nullopt);

}  // namespace animac::adl
