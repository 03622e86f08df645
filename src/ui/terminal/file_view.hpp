#pragma once

#include <string>

#include "app/view/view.hpp"
#include "ui/terminal/terminal.hpp"

namespace animac {

// Plays a sound file in the terminal until it ends, the user quits or a stop signal comes.
void show_file(Terminal& terminal, ViewPlayer& player, const std::string& title);

}  // namespace animac
