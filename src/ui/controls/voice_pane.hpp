#pragma once

#include "ui/controls/panel_model.hpp"

namespace animac {

// The voice's knobs, and the shape of its envelope.
void draw_voice(PanelModel& model);

}  // namespace animac
