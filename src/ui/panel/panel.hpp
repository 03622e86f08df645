#pragma once

#include <memory>

#include "platform/worker_thread.hpp"
#include "ui/panel/gui.hpp"
#include "ui/panel/live_picture.hpp"
#include "ui/panel/pages.hpp"
#include "ui/panel/panel_keys.hpp"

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
  // `step` calls this for each of SDL's events. Returns whether a GUI frame must be drawn before
  // the next.
  bool handle_event(const SDL_Event& event);

  LivePanelModel& model() noexcept { return model_; }
  const Window& window() const noexcept { return window_; }
  const Window* projector() const noexcept { return live_picture_.projector.get(); }

 private:
  void run_aside(const std::function<void()>& work);
  void finish_frame();
  void quit();
  void move_projector();
  void draw(const std::function<void(SDL_Texture*)>& contents);

  std::function<void(std::optional<int>)> projector_moved_;
  Window window_;
  Gui gui_;
  LivePanelModel model_;
  Pages pages_{model_};
  PanelKeys keys_{model_, pages_.piano, pages_.files};
  bool is_closed_ = false;
  bool is_quitting_ = false;  // from a calibration

  std::vector<std::string> dropped_;  // in this GUI frame

  LivePicture live_picture_;
  std::optional<int> display_, projector_display_;  // requested, and open

  WorkerThread worker_;
};

}  // namespace animac
