#include "ui/controls/values_pane.hpp"

#include "ui/controls/inspector.hpp"
#include "ui/controls/widgets.hpp"

namespace animac {

float ValuesPane::width(const PanelModel& model) {
  return px(model.shows_effects ? 372.0F : 284.0F);
}

void ValuesPane::draw(PanelModel& model, ImVec2 size, const std::function<void()>& after_name) {
  tabbed_pane(model, "Values", {{"Effects", &model.shows_effects}}, size,
              [&] { model.shows_effects ? effects_.draw(model) : draw_values(model, after_name); });
}

void ValuesPane::draw_values(PanelModel& model, const std::function<void()>& after_name) {
  if (model.has_bones()) {
    if (model.is_building()) {
      build_.draw_bone(model);
    } else {
      write(model.rig().bones()[model.bone()].name, palette::amber);
      if (after_name) after_name();
    }
    draw_bone_values(model);
    ImGui::Spacing();
  }
  draw_other_values(model);
}

}  // namespace animac
