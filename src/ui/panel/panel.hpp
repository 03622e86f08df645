#pragma once

#include <memory>

#include "ui/panel/deck_pane.hpp"
#include "ui/panel/file_dialogs.hpp"
#include "ui/panel/gui.hpp"
#include "ui/panel/build_pane.hpp"
#include "ui/panel/picture_pane.hpp"
#include "ui/panel/setup_pane.hpp"
#include "ui/panel/status_line.hpp"
#include "ui/panel/keyframe_pane.hpp"
#include "ui/panel/scope_view.hpp"
#include "app/live/input/keyboard.hpp"
#include "app/view/virtual_scope.hpp"

namespace animac {

struct PanelOptions {
  std::optional<Imitation> imitation;
  Look look;
  std::optional<int> projector;  // its display, counted from 0
  std::function<void(std::optional<int>)> projector_moved;
};

// An evening in a window. It only reads snapshots and sends actions, so the beam never waits for
// it. For the main thread.
class Panel {
 public:
  // The evening outlives it. Throws Error if no window can be opened.
  Panel(Evening& evening, const PanelOptions& options);

  // Until the evening is over or the last window is closed.
  void run();

  // One picture. False once there will be no more.
  bool step();

  Board& board() noexcept { return board_; }
  const Window& window() const noexcept { return window_; }
  const Window* projector() const noexcept { return projector_.get(); }

 private:
  bool hear(const SDL_Event& event);
  void press(int pressed);
  void command(int letter, bool is_shifted);
  void update_tube();
  void update_projector();
  void draw(const std::function<void(ImTextureID)>& contents);
  void draw_show(ImTextureID picture);
  void draw_left_pane();
  void draw_right_pane();
  void draw_calibration(ImTextureID picture);

  std::optional<Imitation> imitation_;
  std::function<void(std::optional<int>)> projector_moved_;
  Window window_;
  Gui gui_;
  Board board_;
  Keyboard keyboard_;
  bool is_repeat_ = false;  // the last key to go down
  bool is_closed_ = false;
  bool is_quitting_ = false;  // from a calibration

  Tube tube_;
  unsigned tube_opening_ = 0;  // that it is wired to; 0 for a calibration or nothing
  int picture_size_ = 512;
  std::optional<int> display_, projector_display_;  // wanted, and had
  std::unique_ptr<Window> projector_;

  PicturePane picture_;
  PatchPane patch_;
  Timeline timeline_;
  DeckPane deck_;
  SetupPane setup_;
  StatusLine status_;
  FileDialogs files_;
};

}  // namespace animac
