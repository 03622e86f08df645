#pragma once

#include <functional>
#include <span>

namespace animac {

// Whether the program was started by its icon, and so has no terminal to complain in.
bool is_desktop_launch(int argc, const char* const* argv);

// Plays in the window by giving `run` a command line. What it throws is shown in a dialog, which
// offers to start with no sound card.
int play_from_desktop(const std::function<int(std::span<const char* const>)>& run);

}  // namespace animac
