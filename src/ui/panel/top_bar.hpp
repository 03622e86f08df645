#pragma once

#include "ui/panel/file_dialogs.hpp"
#include "screen/screen_look.hpp"

namespace animac {

// The pages, the files, and how the picture is shown. `projector` is its display, counted from 0.
void draw_top_bar(Board& board, FileDialogs& files, Look& look, std::optional<int>& projector);

// What must be seen or answered, over the top of the picture.
void draw_notices(Board& board, const ScreenBox& area);

}  // namespace animac
