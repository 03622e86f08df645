#pragma once

#include <memory>

#include "tape/stream/tape_overview.hpp"
#include "ui/panel/live_panel_model.hpp"

namespace animac {

// A ruler to seek and loop along, over the lanes of the tape that is playing, each with a button to
// arm it.
class TapeTimeline {
 public:
  void draw(LivePanelModel& model);

 private:
  void draw_sound_row(float left);
  void draw_notes_row(LivePanelModel& model, float left);
  void draw_camera_row(LivePanelModel& model, float left);
  void draw_bone_row(LivePanelModel& model, std::size_t bone, float left);
  void draw_ruler(LivePanelModel& model, float left);
  void update_overview(LivePanelModel& model);

  std::unique_ptr<TapeOverview> overview_;
  unsigned open_count_ = 0;  // identifies the overview's tape, with the bones below
  std::vector<std::string> bones_;
};

}  // namespace animac
