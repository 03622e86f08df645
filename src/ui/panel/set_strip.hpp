#pragma once

#include "ui/panel/live_panel_model.hpp"

namespace animac {

// For playing a set: which piece plays and which is next, a button for each, and the fader.
bool shows_set_strip(const LivePanelModel& model);
float set_strip_height();
void draw_set_strip(LivePanelModel& model);

}  // namespace animac
