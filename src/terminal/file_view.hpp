#pragma once

#include <string>

#include "show/view/view.hpp"
#include "terminal/terminal.hpp"

namespace animac {

// Plays a sound file in the terminal until it ends, the user quits or a stop signal comes.
void show_file(Terminal& terminal, ViewPlayer& player, const std::string& title);

}  // namespace animac
