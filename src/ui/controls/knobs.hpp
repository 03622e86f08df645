#pragma once

#include "ui/controls/dial.hpp"

namespace animac {

// What turning a knob does on the Perform page. While building, it always changes the rig.
enum class Turning { overrides, changes_rig };

// All that a knob does under the pointer, with nothing drawn. Returns its bounds.
ScreenBox knob_area(PanelModel& model, ParamId id, ImVec2 size,
                    Turning turning = Turning::overrides);

// A knob with its value beside it, for a row of a table.
void small_knob(PanelModel& model, ParamId id, ImVec2 size);
// Knobs two to a line, each with room beside it for a long name.
void wide_knobs(PanelModel& model, std::span<const ParamId> ids);
// A knob with its name and value, or for a choice a row of its words.
void controls_for(PanelModel& model, std::span<const ParamId> ids,
                  Turning turning = Turning::overrides);

}  // namespace animac
