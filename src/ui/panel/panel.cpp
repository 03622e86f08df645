#include "ui/panel/panel.hpp"

#include "ui/controls/widgets.hpp"

#include <SDL.h>

#include <thread>
#include <utility>

namespace animac {
namespace {

using PanelClock = LivePicture::Clock;
constexpr auto picture_period = LivePicture::period;

}  // namespace

Panel::Panel(LiveApp& app, const PanelOptions& options)
    : projector_moved_(options.projector_moved),
      window_("animac", {1280, 720}),
      gui_(window_),
      model_(app),
      live_picture_(options.look, options.scope_faults),
      display_(options.projector) {
  model_.session.on_set_changed = [this] { model_.page = PanelPage::set; };
  model_.session.on_font = [this](const std::string& file) {
    pages_.files.title.open(model_.target(), file);
  };
  model_.choose_song = [this] { pages_.files.choose_song(model_); };
  if (model_.session.set.document().has_autosave())
    model_.show_message({"a set from before was never saved, and the Set page offers it back"});
}

Panel::~Panel() {
  if (model_.app.host() != nullptr) pages_.piano.release_all(model_);
}

void Panel::run() {
  while (step()) {
    // Even a slow machine sleeps for part of each GUI frame.
    std::this_thread::sleep_until(
        std::max(live_picture_.began() + picture_period, PanelClock::now() + picture_period / 16));
  }
}

bool Panel::step() {
  LiveApp& app = model_.app;
  if (app.is_over() || (is_closed_ && !display_)) return false;
  run_aside([&] {
    app.reconnect();
    if (app.host() != nullptr) model_.sync();
  });
  for (SDL_Event event; SDL_PollEvent(&event) != 0 && !handle_event(event);) {
  }
  if (app.host() != nullptr && (is_closed_ || !pages_.piano.shows(model_)))
    pages_.piano.release_all(model_);
  move_projector();
  live_picture_.update(model_, pages_.picture_size());

  if (app.calibration() != nullptr) {
    draw([this](SDL_Texture* picture) { pages_.draw_calibration(picture); });
  } else if (!is_closed_) {
    draw(
        [this](SDL_Texture* picture) { pages_.draw(picture, live_picture_.scope.look, display_); });
  }
  run_aside([this] { finish_frame(); });
  return true;
}

// The work has the model and the app to itself. If it is slow, the projector goes on meanwhile, or
// with none the picture in the panel.
void Panel::run_aside(const std::function<void()>& work) {
  std::future<void> done = worker_.start(work);
  const auto next_picture = [this] {
    const PanelClock::time_point now = PanelClock::now();
    return projector() != nullptr ? std::max(live_picture_.due(), now + picture_period / 8)
                                  : now + picture_period;
  };
  try {
    while (done.wait_until(next_picture()) == std::future_status::timeout) {
      SDL_PumpEvents();  // or the desktop would take it to have hung
      live_picture_.update_alone();
      const ScopeView& scope = live_picture_.scope;
      if (projector() != nullptr || is_closed_ || scope.picture().empty()) continue;
      window_.upload(scope.picture(), scope.size());
      gui_.render();
      window_.present();
    }
  } catch (...) {
    done.wait();
    throw;
  }
  done.get();
}

void Panel::finish_frame() {
  LiveApp& app = model_.app;
  Session& session = model_.session;
  model_.run_deferred();
  if (Calibration* calibration = app.calibration();
      calibration != nullptr && (!calibration->running() || is_closed_ || is_quitting_))
    model_.attempt([&] { app.end_calibration(!is_quitting_); });
  if (app.host() == nullptr) return;
  model_.attempt([&] { session.open(std::exchange(dropped_, {}), model_.target()); });
  model_.attempt([&] { session.service(); });
  model_.commit();
}

bool Panel::handle_event(const SDL_Event& event) {
  const bool is_projectors = projector() != nullptr && event.window.windowID == projector()->id();
  const bool is_key = event.type == SDL_KEYDOWN;
  const bool is_close =
      event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE;
  // What is typed at a dialog must never black out the picture or start a take.
  const bool is_busy =
      gui_.is_typing() || (pages_.files.is_open() && !is_closed_ && model_.app.host() != nullptr);

  if (model_.app.host() != nullptr) {
    if (event.type == SDL_KEYUP) pages_.piano.release(model_, event.key);
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_FOCUS_LOST)
      pages_.piano.release_all(model_);
  }
  if (is_projectors && (is_close || (is_key && event.key.keysym.sym == SDLK_ESCAPE))) {
    display_.reset();
  } else if (is_close) {
    is_closed_ = true;
    SDL_HideWindow(window_.handle());
  } else if (event.type == SDL_QUIT) {
    is_closed_ = true;
    display_.reset();
  } else if (event.type == SDL_DROPFILE) {
    if (model_.app.host() != nullptr) dropped_.emplace_back(event.drop.file);
    SDL_free(event.drop.file);
  } else if (is_key && (event.key.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0) {
    if (event.key.keysym.sym == SDLK_q) {
      quit();
    } else if (!is_busy) {
      keys_.shortcut(event.key);
    }
  } else if (!is_busy && (is_key || event.type == SDL_TEXTINPUT)) {
    keys_.handle(event, !is_closed_);
  }
  return !is_projectors && gui_.handle_event(event);
}

void Panel::quit() {
  if (model_.app.host() != nullptr) return model_.host().playback().request_stop();
  is_quitting_ = true;
}

// The audience sees no pointer.
void Panel::move_projector() {
  std::unique_ptr<Window>& projector_window = live_picture_.projector;
  if (std::exchange(projector_display_, display_) != display_) {
    projector_window.reset();
    const auto open = [&] {
      projector_window = std::make_unique<Window>("animac projector", PixelSize{}, display_);
    };
    if (display_ && !model_.attempt(open)) display_ = projector_display_ = std::nullopt;
    if (projector_moved_) projector_moved_(display_);
  }
  SDL_ShowCursor(projector_window && SDL_GetMouseFocus() != window_.handle() ? SDL_DISABLE
                                                                             : SDL_ENABLE);
}

void Panel::draw(const std::function<void(SDL_Texture*)>& contents) {
  model_.places.clear();
  gui_.begin_frame();
  begin_panel();
  const ScopeView& scope = live_picture_.scope;
  contents(scope.picture().empty() ? nullptr : window_.upload(scope.picture(), scope.size()));
  ImGui::End();
  Gui::end_frame();
  // Without a GPU the panel takes longer to paint than the projector can wait.
  const std::function<void()> keep_projecting = [this] {
    if (PanelClock::now() >= live_picture_.due()) live_picture_.update_alone();
  };
  gui_.render(projector() != nullptr ? keep_projecting : nullptr);
  window_.present();
}

}  // namespace animac
