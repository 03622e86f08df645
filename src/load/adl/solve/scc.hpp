#pragma once

#include <span>
#include <vector>

namespace animac::adl {

// Sorts nodes into groups that need one another, each after all that it needs: Tarjan's strongly
// connected components, without recursion.
std::vector<std::vector<std::size_t>> strongly_connected_components(
    std::span<const std::vector<std::size_t>> needs);

}  // namespace animac::adl
