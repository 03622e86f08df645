#pragma once

#include "app/calibrate/calibration.hpp"
#include "ui/controls/panel_model.hpp"

namespace animac {

// A step of the calibration, with a button for each key that answers it.
void draw_calibration_page(PanelModel& model, Calibration& calibration);

}  // namespace animac
