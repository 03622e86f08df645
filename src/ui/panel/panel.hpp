#pragma once

#include <memory>

#include "app/live/input/keyboard.hpp"
#include "platform/worker_thread.hpp"
#include "ui/controls/build_pane.hpp"
#include "ui/controls/effects_pane.hpp"
#include "ui/controls/keyframe_pane.hpp"
#include "ui/controls/picture_pane.hpp"
#include "ui/panel/deck_pane.hpp"
#include "ui/panel/file_dialogs.hpp"
#include "ui/panel/gui.hpp"
#include "ui/panel/live_picture.hpp"
#include "ui/panel/piano.hpp"
#include "ui/panel/piece_pane.hpp"
#include "ui/panel/set_pane.hpp"
#include "ui/panel/setup_pane.hpp"
#include "ui/panel/status_line.hpp"

namespace animac {

struct PanelOptions {
  std::optional<ScopeFaults> scope_faults;
  ScreenLook look;
  std::optional<int> projector;  // its display, counted from 0
  std::function<void(std::optional<int>)> projector_moved;
};

// The window for a LiveApp. It only reads snapshots and sends actions, so the beam never waits for
// it. For the main thread, which alone touches the windows: what may be slow is done on another,
// while this one keeps the picture moving.
class Panel {
 public:
  // `app` must outlive this. Throws Error if no window can be opened.
  Panel(LiveApp& app, const PanelOptions& options);
  ~Panel();

  // Runs until playing ends or the last window is closed.
  void run();

  // Draws one GUI frame. Returns false once there will be no more.
  bool step();

  LivePanelModel& model() noexcept { return model_; }
  const Window& window() const noexcept { return window_; }
  const Window* projector() const noexcept { return live_picture_.projector.get(); }

 private:
  void run_aside(const std::function<void()>& work);
  void finish_frame();
  bool handle_event(const SDL_Event& event);
  void handle_key(const SDL_Event& event);
  void press(int pressed);
  void shortcut(int letter, bool is_shifted);
  void move_projector();
  void draw(const std::function<void(SDL_Texture*)>& contents);
  void draw_show(SDL_Texture* picture);
  void draw_left_pane();
  void draw_right_pane();
  void draw_piano();
  void draw_calibration(SDL_Texture* picture);

  std::function<void(std::optional<int>)> projector_moved_;
  Window window_;
  Gui gui_;
  LivePanelModel model_;
  KeyShortcuts shortcuts_;
  bool is_repeat_ = false;  // whether the last key was an auto-repeat
  bool is_played_ = false;  // whether the piano took it
  bool is_closed_ = false;
  bool is_quitting_ = false;  // from a calibration

  std::vector<std::string> dropped_;  // in this GUI frame

  LivePicture live_picture_;
  int picture_size_ = 512;
  std::optional<int> display_, projector_display_;  // requested, and open

  PicturePane picture_;
  BuildPane build_;
  EffectsPane effects_;
  Piano piano_;
  KeyframePane keyframes_;
  DeckPane deck_;
  SetupPane setup_;
  SetPane set_;
  PiecePane piece_;
  StatusLine status_;
  FileDialogs files_;
  WorkerThread worker_;
};

}  // namespace animac
