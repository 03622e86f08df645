#pragma once

#include "ui/controls/panel_model.hpp"

namespace animac {

// How a parameter's value is shown.

bool is_count(const ParamSpec& row);
std::string value_text(const ParamSpec& row, float value);
// "±20°", or "0° to 40°"
std::string swing_text(const ParamSpec& row, Range swing);
ImU32 colour_of(const ParamSpec& row);

// Its pointer is at the parameter's setting. An arc outside it spans any swing, with a dot at the
// value of the moment.
void draw_dial(const PanelModel& model, ParamId id, ImVec2 centre, float radius, bool is_hovered);

}  // namespace animac
