#pragma once

#include "ui/controls/keyframe_pane.hpp"
#include "ui/controls/picture_pane.hpp"
#include "ui/controls/values_pane.hpp"
#include "ui/panel/deck_pane.hpp"
#include "ui/panel/file_dialogs.hpp"
#include "ui/panel/piano.hpp"
#include "ui/panel/piece_pane.hpp"
#include "ui/panel/set_pane.hpp"
#include "ui/panel/setup_pane.hpp"
#include "ui/panel/status_line.hpp"

struct SDL_Texture;

namespace animac {

// All that the window shows: which panes each page has, and where they go.
class Pages {
 public:
  // `model` must outlive this.
  explicit Pages(LivePanelModel& model) : model_(model) {}

  Piano piano;
  FileDialogs files;

  // `picture` may be null. `projector` is its display, counted from 0.
  void draw(SDL_Texture* picture, ScreenLook& look, std::optional<int>& projector);
  void draw_calibration(SDL_Texture* picture);
  int picture_size() const noexcept { return picture_size_; }  // in pixels, as last drawn

 private:
  void draw_left_pane();
  void draw_piano();

  LivePanelModel& model_;
  int picture_size_ = 512;
  PicturePane picture_;
  ValuesPane values_;
  KeyframePane keyframes_;
  DeckPane deck_;
  SetupPane setup_;
  SetPane set_;
  PiecePane piece_;
  StatusLine status_;
};

}  // namespace animac
