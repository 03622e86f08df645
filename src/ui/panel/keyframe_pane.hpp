#pragma once

#include "ui/panel/panel_model.hpp"

namespace animac {

// The rig's keys along a ruler: to set, move, ease and delete.
class Timeline {
 public:
  static bool shows(Board& board);
  static float height();

  void draw(Board& board);

 private:
  void draw_tools(Board& board);
  void draw_ruler(Board& board);
  void drag(Board& board, double time, std::span<const double> times);

  std::optional<double> chosen_;  // a key's time
  bool holds_key_ = false;
  double span_ = 4;
};

}  // namespace animac
