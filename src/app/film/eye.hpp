#pragma once

#include <string>

#include "core/rig/param_table.hpp"
#include "core/scope/output.hpp"
#include "screen/screen.hpp"

namespace animac {

// The channels needed to view the depth display that `values` selects, to replace `usual`.
Routing routing_for_eye(const Values& values, Routing usual);

// The scope as one eye sees it through the depth display that `values` describes. `place` is
// "left", "right" or a number of screen units to the right. Throws UsageError.
ScreenSetup seen_by_eye(ScreenSetup scope, const std::string& place, const Values& values,
                        const OutputSetup& output);

// How long a still picture must be exposed for that eye to see it all, if a frame will not do.
std::optional<double> exposure_s(const Eye& eye, const Values& values);

}  // namespace animac
