#pragma once

#include <span>
#include <vector>

namespace animac {

// Which of some values to keep as keys, so that straight lines between those stay within
// `tolerance` of all the rest. The first and the last are kept.
std::vector<std::size_t> thinned(std::span<const double> times, std::span<const double> values,
                                 double tolerance);

}  // namespace animac
