#pragma once

#include <span>

#include "core/rig/param_table.hpp"

namespace animac {

// Joins one of a host's numbered parameters to one of a rig's.
struct AutomationLink {
  std::size_t source;
  ParamId target;
};

// A host's value is added, so 0 changes nothing and a frame does not depend on those before it. For
// a choice, 1 picks the first word.
inline void add_automation(std::span<const AutomationLink> links, std::span<const float> sources,
                           const ParamTable& params, Values& values) noexcept {
  for (const auto [source, target] : links) {
    if (source >= sources.size() || sources[source] == 0) continue;
    const ParamSpec& row = params.spec(target);
    const double base = row.kind == Kind::choice ? -1 : values[target];
    values[target] = row.constrain(base + sources[source]);
  }
}

}  // namespace animac
