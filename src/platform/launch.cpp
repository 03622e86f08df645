#include "platform/launch.hpp"

#include <array>
#include <string>

#include "platform/app_bundle.hpp"

namespace animac {

void set_up_process(int& /*argc*/, char**& /*argv*/) {}

std::optional<int> launch(int& argc, char**& argv, const char* /*live_command*/) {
  use_bundled_data();
  if (argc == 1 && adopt_finder_launch()) {
    static std::string flag = desktop_flag;
    static std::array<char*, 3> words{argv[0], flag.data(), nullptr};
    argc = 2;
    argv = words.data();
  }
  return std::nullopt;
}

int shown_failure_status() noexcept { return 1; }

}  // namespace animac
