#pragma once

#include "ui/controls/panel_model.hpp"

namespace animac {

// The parameters of the selected bone and of the whole rig, but for the voice's and the effects'.
// It works from the parameter table, so a new row appears by itself.
void draw_bone_values(PanelModel& model);
void draw_other_values(PanelModel& model);

}  // namespace animac
