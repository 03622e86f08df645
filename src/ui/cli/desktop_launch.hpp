#pragma once

#include <functional>
#include <span>

namespace animac {

using CommandLine = std::span<const char* const>;

// Whether the program was started by its icon, and so has no terminal to complain in.
bool is_desktop_launch(CommandLine words);

// Plays the dancer, or the file among those words, in the window by giving `run` a command line.
// What it throws is shown in a dialog, which offers to start with no sound card.
int play_from_desktop(CommandLine words, const std::function<int(CommandLine)>& run);

}  // namespace animac
