#pragma once

#include <optional>

#include "app/edit/posing.hpp"
#include "ui/controls/panel_model.hpp"

namespace animac {

// Draws a square picture as large as fits, on black, and returns its bounds. The whole area is one
// ImGui item. `picture` is the renderer's texture, or null.
ScreenBox draw_picture(void* picture);

// The scope's picture, in which bones are chosen and posed and the camera is turned.
class PicturePane {
 public:
  // Returns the picture's bounds.
  ScreenBox draw(PanelModel& model, void* picture);

 private:
  void grab(PanelModel& model, glm::vec2 point, float margin);
  void drag(PanelModel& model, glm::vec2 point);

  glm::vec2 from_{0};
  std::optional<BoneDrag> bone_;
  std::optional<LimbDrag> limb_;
  bool is_bone_held_ = false;
  double shown_at_s_ = 0;  // the last time that the figure was not waiting for a note
};

}  // namespace animac
