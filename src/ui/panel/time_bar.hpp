#pragma once

#include "ui/panel/live_panel_model.hpp"

namespace animac {

// The line over the picture: the tempo, the length of a take while it records, and the switch for
// the key frames.
void draw_time_bar(LivePanelModel& model);
float time_bar_height();  // with the gap under it

}  // namespace animac
