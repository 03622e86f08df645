#pragma once

#include "screen/screen_look.hpp"
#include "ui/panel/file_dialogs.hpp"

namespace animac {

// The pages, the files, and how the picture is shown. `projector` is its display, counted from 0.
void draw_top_bar(LivePanelModel& model, FileDialogs& files, ScreenLook& look,
                  std::optional<int>& projector);

// Errors and questions, drawn over the top of the picture.
void draw_banners(LivePanelModel& model, const ScreenBox& area);

}  // namespace animac
