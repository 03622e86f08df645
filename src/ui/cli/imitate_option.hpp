#pragma once

#include "app/view/virtual_scope.hpp"
#include "ui/cli/commands.hpp"

namespace animac {

// --imitate, for every command that shows the virtual scope. `parse_scope_faults` reads its value.
inline Option imitate_option(std::optional<std::string>& faults) {
  return {"--imitate", "FAULTS", &faults, "Give the virtual scope faults: " + scope_faults_help()};
}

}  // namespace animac
