#pragma once

#include "app/calibrate/calibration.hpp"
#include "ui/terminal/terminal.hpp"

namespace animac {

// Shows a calibration's pages and picture, and passes on the keys, until it has ended.
void show_calibration(Terminal& terminal, Calibration& calibration);

}  // namespace animac
