#pragma once

#include <functional>
#include <span>
#include <vector>

namespace animac {

// The indices of the values to keep as keys, so that straight lines between those stay within
// `tolerance` of all the rest. The first and the last are kept.
std::vector<std::size_t> thinned(std::span<const double> times, std::span<const double> values,
                                 double tolerance);

// The same for so many values of any kind. `fits` says whether keys at two of them would stay near
// enough to all between.
std::vector<std::size_t> thinned(std::size_t count,
                                 const std::function<bool(std::size_t, std::size_t)>& fits);

}  // namespace animac
