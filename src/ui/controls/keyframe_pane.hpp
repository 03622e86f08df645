#pragma once

#include "ui/controls/panel_model.hpp"

namespace animac {

// The rig's key frames along a ruler: to set, move, ease and delete.
class KeyframePane {
 public:
  static bool shows(PanelModel& model);
  static float height();

  void draw(PanelModel& model);

 private:
  void draw_tools(PanelModel& model);
  void draw_ruler(PanelModel& model);
  void drag(PanelModel& model, double time, std::span<const double> times);

  std::optional<double> chosen_;  // a key's time
  bool holds_key_ = false;
  double span_ = 4;
};

}  // namespace animac
