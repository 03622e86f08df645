#include "platform/launch.hpp"

namespace animac {

std::optional<int> launch(int& /*argc*/, char**& /*argv*/, const char* /*live_command*/) {
  return std::nullopt;
}

}  // namespace animac
