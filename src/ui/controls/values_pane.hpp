#pragma once

#include "ui/controls/build_pane.hpp"
#include "ui/controls/effects_pane.hpp"

namespace animac {

// The pane to the right of the picture: the selected bone and the rig's other values, or its
// effects.
class ValuesPane {
 public:
  static float width(const PanelModel& model);

  // `after_name` may add to the line that names the bone, except on the Build page.
  void draw(PanelModel& model, ImVec2 size, const std::function<void()>& after_name = nullptr);

 private:
  void draw_values(PanelModel& model, const std::function<void()>& after_name);

  BuildPane build_;
  EffectsPane effects_;
};

}  // namespace animac
