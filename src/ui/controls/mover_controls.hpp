#pragma once

#include "ui/controls/knobs.hpp"

namespace animac {

// What it moves, and the knobs and switches that matter to it.
void draw_mover(PanelModel& model, Mover mover, Turning turning);

// Whether the rig can be changed just now, and the mover is not inside a part.
bool may_edit_mover(PanelModel& model, Mover mover);

// These two wait until the GUI frame ends. `change` adds a mover, and returns its path.
void add_mover_later(PanelModel& model, std::function<std::string(RigEditor&)> change);
void remove_mover_later(PanelModel& model, Mover mover);

}  // namespace animac
