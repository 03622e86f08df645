#pragma once

#include "ui/panel/panel_model.hpp"

namespace animac {

// Mode I: the figure's bones, and the outline of the chosen one.
class PatchPane {
 public:
  static void draw_tools(Board& board);
  void draw_bone(Board& board);

 private:
  void draw_name(Board& board);
  void draw_profile(Board& board);
  void paint_profile(const ScreenBox& box);

  std::string name_;
  std::size_t named_ = 0;
  bool is_naming_ = false;
  std::vector<float> profile_;
  float tallest_ = 1;
};

}  // namespace animac
