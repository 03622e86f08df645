#include "ui/cli/desktop_launch.hpp"

#include <cstdio>
#include <exception>
#include <string_view>
#include <vector>

#include "platform/launch.hpp"

#ifdef ANIMAC_HAS_PANEL
#include "ui/panel/error_dialog.hpp"
#endif

namespace animac {

bool is_desktop_launch(CommandLine words) {
  return words.size() >= 2 && std::string_view(words[1]) == desktop_flag;
}

int play_from_desktop(CommandLine words, const std::function<int(CommandLine)>& run) {
  std::vector<const char*> play(words.begin(), words.end());
  play[1] = "play";
#ifdef ANIMAC_HAS_PANEL
  play.push_back("--panel");
  for (const char* offer = "Start with no sound card";; offer = nullptr) {
    try {
      return run(play);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
      if (!show_error_dialog(error.what(), offer)) return shown_failure_status();
    }
    play.push_back("--virtual");
  }
#else
  return run(play);
#endif
}

}  // namespace animac
