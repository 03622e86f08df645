#pragma once

#include <memory>

#include "tape/stream/tape_overview.hpp"
#include "ui/panel/panel_model.hpp"

namespace animac {

// The scenes, the transport, and while a tape plays its timeline.
class DeckPane {
 public:
  static float height(const PanelModel& model);
  void draw(PanelModel& model);

 private:
  void draw_scenes(PanelModel& model);
  void draw_timeline(PanelModel& model);
  void draw_sound_row(float left);
  void draw_notes_row(PanelModel& model, float left);
  void draw_camera_row(PanelModel& model, float left);
  void draw_bone_row(PanelModel& model, std::size_t bone, float left);
  void draw_ruler(PanelModel& model, float left);
  void update_overview(PanelModel& model);

  bool is_storing_ = false;
  std::unique_ptr<TapeOverview> overview_;
  unsigned open_count_ = 0;  // identifies the overview's tape, with the bones below
  std::vector<std::string> bones_;
};

}  // namespace animac
