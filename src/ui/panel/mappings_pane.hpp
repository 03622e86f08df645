#pragma once

#include "ui/panel/live_panel_model.hpp"

namespace animac {

// Which knob plays what, in every map, with the range, direction, curve and takeover of each.
void draw_mappings(LivePanelModel& model);

}  // namespace animac
