#pragma once

#include "ui/controls/panel_model.hpp"

namespace animac {

std::string value_text(const ParamSpec& row, float value);
ImU32 colour_of(const ParamSpec& row);

// A knob with its value beside it, for a row of a table.
void small_knob(PanelModel& model, ParamId id, ImVec2 size);
// Knobs two to a line, each with room beside it for a long name.
void wide_knobs(PanelModel& model, std::span<const ParamId> ids);
// A knob with its name and value, or for a choice a row of its words.
void controls_for(PanelModel& model, std::span<const ParamId> ids);

}  // namespace animac
