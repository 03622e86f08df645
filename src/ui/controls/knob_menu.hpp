#pragma once

#include "ui/controls/panel_model.hpp"

namespace animac {

// Lets a right click on the last item open the menu of a parameter: to learn a control for it, and
// to add, edit and remove what moves it.
void offer_knob_menu(PanelModel& model, ParamId id);

}  // namespace animac
