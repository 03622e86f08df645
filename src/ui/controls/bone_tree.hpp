#pragma once

#include "ui/controls/panel_model.hpp"

namespace animac {

// Every bone under its parent, with knobs for its theta, phi and R.
void draw_bone_tree(PanelModel& model);
float bone_tree_width(const Rig& rig);  // with room for its names, within reason

}  // namespace animac
