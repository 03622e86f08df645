#pragma once

#include "ui/controls/panel_model.hpp"

namespace animac {

// On one line: a lamp for each beat of the bar, the tempo to set or tap, and what it keeps to.
void draw_tempo_bar(PanelModel& model);

}  // namespace animac
