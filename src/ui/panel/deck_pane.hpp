#pragma once

#include "ui/panel/live_panel_model.hpp"
#include "ui/panel/tape_timeline.hpp"

namespace animac {

// The scenes, the transport, and while a tape plays its timeline.
class DeckPane {
 public:
  static float height(const LivePanelModel& model);
  void draw(LivePanelModel& model);

 private:
  void draw_scenes(LivePanelModel& model);

  bool is_storing_ = false;
  TapeTimeline timeline_;
};

}  // namespace animac
