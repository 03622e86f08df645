#pragma once

#include "ui/panel/form_widgets.hpp"
#include "ui/panel/live_panel_model.hpp"

namespace animac {

// The live bodies, on the Set-up page. Changes take effect at once.
class TrackerPane {
 public:
  void draw(LivePanelModel& model);

 private:
  void draw_slot(LivePanelModel& model, std::size_t slot, const Trackers::Status* status);

  std::vector<ValueField> places_;
};

}  // namespace animac
