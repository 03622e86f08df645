#pragma once

#include <span>
#include <vector>

namespace animac::adl {

// Tarjan's strongly connected components, without recursion. Each component comes after all those
// that it depends on.
std::vector<std::vector<std::size_t>> strongly_connected_components(
    std::span<const std::vector<std::size_t>> needs);

}  // namespace animac::adl
