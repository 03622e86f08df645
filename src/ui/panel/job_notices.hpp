#pragma once

#include "ui/panel/live_panel_model.hpp"

namespace animac {

// Slow imports and the export, drawn over the bottom of the picture. An export's outcome stays
// until it is dismissed.
void draw_job_notices(LivePanelModel& model, const ScreenBox& area);

}  // namespace animac
