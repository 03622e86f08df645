#pragma once

#include "ui/panel/live_panel_model.hpp"

namespace animac {

// The show's status, and the latest message.
class StatusLine {
 public:
  void draw(LivePanelModel& model);

 private:
  void poll_disk(const LivePanelModel& model);

  std::int64_t messages_ = 0;
  double last_input_s_ = -1;
  double disk_polled_s_ = -1e9;
  double free_gb_ = 0;
};

}  // namespace animac
