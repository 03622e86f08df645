#pragma once

#include "ui/cli/commands.hpp"
#include "app/view/virtual_scope.hpp"

namespace animac {

// --imitate, for every command that shows the virtual scope. `parse_imitation` reads what it gets.
inline Option imitate_option(std::optional<std::string>& faults) {
  return {"--imitate", "FAULTS", &faults, "Give the virtual scope faults: " + imitation_help()};
}

}  // namespace animac
