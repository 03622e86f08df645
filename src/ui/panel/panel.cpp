#include "ui/panel/panel.hpp"

#include <SDL.h>

#include <thread>
#include <utility>

#include "ui/controls/bone_tree.hpp"
#include "ui/controls/inspector.hpp"
#include "ui/controls/voice_pane.hpp"
#include "ui/controls/widgets.hpp"
#include "ui/panel/calibration_pane.hpp"
#include "ui/panel/job_notices.hpp"
#include "ui/panel/mappings_pane.hpp"
#include "ui/panel/set_strip.hpp"
#include "ui/panel/time_bar.hpp"
#include "ui/panel/top_bar.hpp"

namespace animac {
namespace {

using PanelClock = LivePicture::Clock;
constexpr auto picture_period = LivePicture::period;

// On the Set page, a file joins the set.
Session::Target target_on(PanelPage page) {
  return page == PanelPage::set ? Session::Target::set : Session::Target::play;
}

// The code of a key that types nothing, or 0.
int key_of(const SDL_Keysym& pressed) {
  if (pressed.sym >= SDLK_F1 && pressed.sym <= SDLK_F12) return key::f1 + pressed.sym - SDLK_F1;
  // clang-format off
  switch (pressed.sym) {
    case SDLK_TAB:       return (pressed.mod & KMOD_SHIFT) != 0 ? key::back_tab : key::tab;
    case SDLK_RETURN:    return key::enter;
    case SDLK_ESCAPE:    return key::escape;
    case SDLK_UP:        return key::up;
    case SDLK_DOWN:      return key::down;
    case SDLK_LEFT:      return key::left;
    case SDLK_RIGHT:     return key::right;
    case SDLK_BACKSPACE: return key::backspace;
    case SDLK_PAGEUP:    return key::page_up;
    case SDLK_PAGEDOWN:  return key::page_down;
    default:             return 0;
  }
  // clang-format on
}

// A held key that switches something would make it flicker.
bool may_repeat(CommandType type) {
  return type == CommandType::bone || type == CommandType::next_frame ||
         type == CommandType::previous_frame || type == CommandType::skip ||
         type == CommandType::keys_on || type == CommandType::keys_back;
}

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
    files_.title.open(target_on(model_.page), file);
  };
  if (model_.session.set.document().has_autosave())
    model_.show_message({"a set from before was never saved, and the Set page offers it back"});
}

Panel::~Panel() {
  if (model_.app.host() != nullptr) piano_.release_all(model_);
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
  if (app.host() != nullptr && (is_closed_ || !piano_.shows(model_))) piano_.release_all(model_);
  move_projector();
  live_picture_.update(model_, picture_size_);

  if (app.calibration() != nullptr) {
    draw([this](SDL_Texture* picture) { draw_calibration(picture); });
  } else if (!is_closed_) {
    draw([this](SDL_Texture* picture) { draw_show(picture); });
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
  model_.attempt([&] { session.open(std::exchange(dropped_, {}), target_on(model_.page)); });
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
      gui_.is_typing() || (files_.is_open() && !is_closed_ && model_.app.host() != nullptr);

  if (model_.app.host() != nullptr) {
    if (event.type == SDL_KEYUP) piano_.release(model_, event.key);
    if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_FOCUS_LOST)
      piano_.release_all(model_);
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
    if (!is_busy || event.key.keysym.sym == SDLK_q)
      shortcut(event.key.keysym.sym, (event.key.keysym.mod & KMOD_SHIFT) != 0);
  } else if (!is_busy && (is_key || event.type == SDL_TEXTINPUT)) {
    handle_key(event);
  }
  return !is_projectors && gui_.handle_event(event);
}

// A key that types something comes twice: as a key, and then as its text.
void Panel::handle_key(const SDL_Event& event) {
  const bool is_key = event.type == SDL_KEYDOWN;
  if (is_key) {
    is_repeat_ = event.key.repeat != 0;
    is_played_ = model_.app.host() != nullptr && !is_closed_ && piano_.press(model_, event.key);
  }
  if (!is_played_) press(is_key ? key_of(event.key.keysym) : unshifted(event.text.text[0]));
}

void Panel::shortcut(int letter, bool is_shifted) {
  if (model_.app.host() == nullptr) {
    is_quitting_ |= letter == SDLK_q;
    return;
  }
  if (letter == SDLK_q) model_.host().playback().request_stop();
  if (letter == SDLK_k) piano_.toggle_typing(model_);
  if (letter == SDLK_o) files_.open(model_);
  if (letter == SDLK_e) files_.exporter.open(model_);
  const bool is_undo = letter == SDLK_z || letter == SDLK_y;
  const bool is_redo = letter == SDLK_y || is_shifted;
  ShowDocument& show = model_.session.set.document();
  const bool edits_set = model_.page == PanelPage::set;
  if (is_undo && edits_set) model_.attempt([&] { is_redo ? show.redo() : show.undo(); });
  if (is_undo && !edits_set) model_.undo_what_shows(is_redo);
  if (letter != SDLK_s) return;
  const bool only_set_changed =
      model_.session.set.playing() && show.is_changed() && !model_.document().is_changed();
  if (edits_set || (only_set_changed && !is_shifted)) {
    is_shifted ? files_.save_set_as(model_) : files_.save_set(model_);
  } else {
    is_shifted ? files_.save_as(model_) : files_.save(model_);
  }
}

void Panel::press(int pressed) {
  if (pressed <= 0) return;
  if (Calibration* calibration = model_.app.calibration()) {
    if (const std::optional<CalibrationKey> press = calibration_key(pressed))
      model_.defer([=] { calibration->press(*press); });
    return;
  }
  KeyControls key_controls(model_.program().rig);
  key_controls.choose(model_.bone());
  const KeyShortcuts::Effect effect =
      shortcuts_.press(pressed, key_controls, model_.frame().values);
  for (const Action& action : effect.actions) {
    const auto* command = std::get_if<ControlCommand>(&action);
    const auto* nudge = std::get_if<Nudge>(&action);
    if (is_repeat_ && command != nullptr && !may_repeat(command->type)) continue;
    if (nudge != nullptr && model_.is_building() && nudge->id < model_.rig().params().size()) {
      model_.set(nudge->id, model_.value(nudge->id) + nudge->amount);
    } else {
      model_.send(action);
    }
  }
  if (effect.touches_bone && model_.has_bones()) model_.choose(key_controls.bone());
  if (pressed == key::escape) model_.learn(model_.learning());
  if (pressed == key::enter && model_.has_bones())
    model_.learn(model_.rig().params().path(param_id("bone.*.phi", model_.bone())));
}

// The audience sees no pointer.
void Panel::move_projector() {
  std::unique_ptr<Window>& wall = live_picture_.projector;
  if (std::exchange(projector_display_, display_) != display_) {
    wall.reset();
    const auto open = [&] {
      wall = std::make_unique<Window>("animac projector", PixelSize{}, display_);
    };
    if (display_ && !model_.attempt(open)) display_ = projector_display_ = std::nullopt;
    if (projector_moved_) projector_moved_(display_);
  }
  SDL_ShowCursor(wall && SDL_GetMouseFocus() != window_.handle() ? SDL_DISABLE : SDL_ENABLE);
}

void Panel::draw(const std::function<void(SDL_Texture*)>& contents) {
  model_.places.clear();
  gui_.begin_frame();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(6), px(6)});
  ImGui::Begin("panel", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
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

void Panel::draw_left_pane() {
  if (model_.shows_voice) return draw_voice(model_);
  if (model_.shows_mappings) return draw_mappings(model_);
  if (model_.is_building()) {
    BuildPane::draw_tools(model_);
    check_box(model_, "Hold the figure still", model_.holds_still);
    if (const char* reason = model_.edit_blocker()) write_wrapped(reason, palette::amber);
    ImGui::Spacing();
  }
  draw_bone_tree(model_);
}

void Panel::draw_right_pane() {
  if (model_.shows_effects) return effects_.draw(model_);
  if (model_.has_bones()) {
    model_.is_building() ? build_.draw_bone(model_)
                         : write(model_.rig().bones()[model_.bone()].name, palette::amber);
    draw_bone_values(model_);
    ImGui::Spacing();
  }
  draw_other_values(model_);
}

void Panel::draw_piano() {
  piano_.draw_tools(model_);
  setup_.draw_listen_button(model_);
  piano_.draw_keys(model_);
}

void Panel::draw_show(SDL_Texture* picture) {
  draw_top_bar(model_, files_, live_picture_.scope.look, display_);
  const float gap = ImGui::GetStyle().ItemSpacing.y;
  const float deck_height = DeckPane::height(model_);
  const float keys_height = KeyframePane::shows(model_) ? KeyframePane::height() + gap : 0;
  const float piano_height = piano_.shows(model_) ? Piano::height() + gap : 0;
  const float strip_height = shows_set_strip(model_) ? set_strip_height() + gap : 0;
  const float height = std::max(ImGui::GetContentRegionAvail().y - strip_height - piano_height -
                                    keys_height - deck_height - px(16) - 2 * gap,
                                px(60));
  const bool sets_up = model_.page == PanelPage::set_up;
  const bool edits_set = model_.page == PanelPage::set;
  const float right_width = px(edits_set ? 320 : model_.shows_effects ? 372 : 284);

  if (sets_up) {
    pane("set-up", {px(440), height}, [this] { setup_.draw(model_); });
  } else if (edits_set) {
    pane("set", {px(384), height}, [this] { set_.draw(model_, files_); });
  } else {
    tabbed_pane(model_, "Bones",
                {{"Voice", &model_.shows_voice}, {"Mappings", &model_.shows_mappings}},
                {bone_tree_width(model_.rig()), height}, [this] { draw_left_pane(); });
  }
  ImGui::SameLine();
  if (ImGui::BeginChild("picture", {sets_up ? 0 : -right_width - gap, height}, false,
                        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse)) {
    draw_time_bar(model_);
    picture_size_ = static_cast<int>(picture_.draw(model_, picture).size().x);
  }
  ImGui::EndChild();
  const ScreenBox stage{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  if (edits_set) {
    ImGui::SameLine();
    pane("piece", {right_width, height}, [this] { piece_.draw(model_, files_, setup_); });
  } else if (!sets_up) {
    ImGui::SameLine();
    tabbed_pane(model_, {"Values", "Effects"}, model_.shows_effects, {right_width, height},
                [this] { draw_right_pane(); });
  }
  if (strip_height > 0) pane("strip", {0, set_strip_height()}, [this] { draw_set_strip(model_); });
  if (piano_height > 0) pane("piano", {0, Piano::height()}, [this] { draw_piano(); });
  if (keys_height > 0)
    pane("keys", {0, KeyframePane::height()}, [this] { keyframes_.draw(model_); });
  pane("deck", {0, deck_height}, [this] { deck_.draw(model_); });
  status_.draw(model_);
  files_.draw(model_, live_picture_.scope.look);
  draw_job_notices(model_, stage);
  draw_banners(model_, stage);
}

void Panel::draw_calibration(SDL_Texture* picture) {
  Calibration& calibration = *model_.app.calibration();
  pane("calibration", {px(440), 0}, [&] { draw_calibration_page(model_, calibration); });
  ImGui::SameLine();
  const ScreenBox box = draw_picture(picture);
  picture_size_ = static_cast<int>(box.size().x);
  if (!calibration.has_picture()) return;
  write_at({box.middle().x, box.high.y - px(14)},
           calibration.picture_is_ideal() ? "What the scope should show" : "The virtual scope",
           palette::faint, 0.5F);
}

}  // namespace animac
