#pragma once

#include <string>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "load/import/svg/xml.hpp"
#include "load/resources/resources.hpp"

namespace animac::svg {

// Rewrites what librsvg draws wrong, up to 2.62 at least, where SVG has a plainer way to say the
// same. Returns a warning for each kind that is left.
std::vector<Diagnostic> work_around_librsvg(Resources& resources, Node& root,
                                            const std::string& file);

}  // namespace animac::svg
