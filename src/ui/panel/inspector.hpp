#pragma once

#include "ui/panel/panel_model.hpp"

namespace animac {

// Every parameter of the selected bone and of the whole rig. It works from the parameter table
// alone, so a new row appears by itself.
void draw_bone_values(PanelModel& model);
void draw_other_values(PanelModel& model);

}  // namespace animac
