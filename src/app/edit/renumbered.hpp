#pragma once

#include <span>
#include <vector>

#include "core/rig/param_table.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// Settings of one rig, for the same paths of another, as an edit may have renumbered them. Any
// that it lacks are left out.
inline std::vector<ParamValue> renumbered(std::span<const ParamValue> settings, const Rig& from,
                                          const Rig& to) {
  std::vector<ParamValue> own;
  for (const auto [id, value] : settings) {
    for (const ParamId same_path : to.params().match(from.params().path(id)))
      own.push_back({same_path, value});
  }
  return own;
}

}  // namespace animac
