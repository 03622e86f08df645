#pragma once

#include "core/engine/frame.hpp"
#include "ui/terminal/terminal.hpp"

namespace animac {

// The transport in one row: what it is doing, the time, and a bar with the loop and the head.
void draw_tape_line(Terminal& terminal, int row, const Frame& frame);

}  // namespace animac
