#include "ui/cli/desktop_launch.hpp"

#include <array>
#include <cstdio>
#include <exception>
#include <string_view>

#include "platform/app_bundle.hpp"

#ifdef ANIMAC_HAS_PANEL
#include "ui/panel/error_dialog.hpp"
#endif

namespace animac {

bool is_desktop_launch(int argc, const char* const* argv) {
  return argc == 1 ? adopt_finder_launch() : argc == 2 && std::string_view(argv[1]) == "--desktop";
}

int play_from_desktop(const std::function<int(std::span<const char* const>)>& run) {
#ifdef ANIMAC_HAS_PANEL
  try {
    return run(std::array{"animac", "play", "--panel"});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    if (!show_error_dialog(error.what(), "Start with no sound card")) return 1;
  }
  try {
    return run(std::array{"animac", "play", "--panel", "--virtual"});
  } catch (const std::exception& error) {
    show_error_dialog(error.what());
    throw;
  }
#else
  return run(std::array{"animac", "play"});
#endif
}

}  // namespace animac
