#pragma once

#include "load/adl/script.hpp"

namespace animac::adl {

// Solves every segment: by its own rules, then from its neighbours, then from defaults. Sets each
// component's curve. A last segment with no end gets `end_s`, if given. Throws Error.
void solve(Script& script, std::optional<double> end_s = std::nullopt);

}  // namespace animac::adl
