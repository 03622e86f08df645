#pragma once

#include <span>
#include <vector>

namespace animac::adl {

// Sorts nodes into groups that need one another, each after all that it needs: Tarjan's strongly
// connected components, without recursion.
std::vector<std::vector<std::size_t>> groups_in_order(
    std::span<const std::vector<std::size_t>> needs);

}  // namespace animac::adl
