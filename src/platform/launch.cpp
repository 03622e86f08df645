#include "platform/launch.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <string>

#include "platform/app_bundle.hpp"

namespace animac {

// A tape of a show keeps two files open for each fade, and macOS allows only 256 at first.
void set_up_process(int& /*argc*/, char**& /*argv*/) {
  constexpr rlim_t most_open_files = 10240;  // macOS may refuse more
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, most_open_files));
  setrlimit(RLIMIT_NOFILE, &limit);
}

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
