#pragma once

#include "ui/controls/panel_model.hpp"

namespace animac {

// The Build page, like the Animac's Mode I: edits the bones, and the selected one's outline.
class BuildPane {
 public:
  static void draw_tools(PanelModel& model);
  void draw_bone(PanelModel& model);

 private:
  void draw_name(PanelModel& model);
  void draw_profile(PanelModel& model);
  void paint_profile(const ScreenBox& box);

  std::string name_;
  std::size_t named_ = 0;
  bool is_naming_ = false;
  std::vector<float> profile_;
  float tallest_ = 1;
};

}  // namespace animac
