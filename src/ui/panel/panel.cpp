#include "ui/panel/panel.hpp"

#include <SDL.h>

#include <thread>
#include <utility>

#include "ui/controls/bone_tree.hpp"
#include "ui/controls/inspector.hpp"
#include "ui/controls/voice_pane.hpp"
#include "ui/controls/widgets.hpp"
#include "ui/panel/calibration_pane.hpp"
#include "ui/panel/mappings_pane.hpp"
#include "ui/panel/time_bar.hpp"
#include "ui/panel/top_bar.hpp"

namespace animac {
namespace {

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
    : scope_faults_(options.scope_faults),
      projector_moved_(options.projector_moved),
      window_("animac", {1280, 720}),
      gui_(window_),
      model_(app),
      display_(options.projector) {
  scope_view_.look = options.look;
}

Panel::~Panel() {
  if (model_.app.host() != nullptr) piano_.release_all(model_);
}

void Panel::run() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds period{16667};
  for (auto began = Clock::now(); step(); began = Clock::now()) {
    // Even a slow machine sleeps for part of each GUI frame.
    std::this_thread::sleep_until(std::max(began + period, Clock::now() + period / 16));
  }
}

bool Panel::step() {
  LiveApp& app = model_.app;
  if (app.is_over() || (is_closed_ && !display_)) return false;
  app.reconnect();
  if (app.host() != nullptr) model_.sync();
  for (SDL_Event event; SDL_PollEvent(&event) != 0 && !handle_event(event);) {
  }
  if (app.host() != nullptr && (is_closed_ || !piano_.shows(model_))) piano_.release_all(model_);
  update_scope_view();
  update_projector();

  if (app.calibration() != nullptr) {
    draw([this](SDL_Texture* picture) { draw_calibration(picture); });
  } else if (!is_closed_) {
    draw([this](SDL_Texture* picture) { draw_show(picture); });
  }
  model_.run_deferred();
  if (Calibration* calibration = app.calibration();
      calibration != nullptr && (!calibration->running() || is_closed_ || is_quitting_))
    model_.attempt([&] { app.end_calibration(!is_quitting_); });
  if (app.host() != nullptr) model_.commit();
  return true;
}

bool Panel::handle_event(const SDL_Event& event) {
  const bool is_projectors = projector_ && event.window.windowID == projector_->id();
  const bool is_key = event.type == SDL_KEYDOWN;
  const bool is_close =
      event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE;
  const bool is_busy = gui_.is_typing();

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
    const std::string path = event.drop.file;
    SDL_free(event.drop.file);
    if (model_.app.host() != nullptr) model_.defer([this, path] { model_.app.open_file(path); });
    return true;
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
  if (letter == SDLK_z || letter == SDLK_y) model_.undo_what_shows(letter == SDLK_y || is_shifted);
  if (letter == SDLK_k) piano_.toggle_typing(model_);
  if (letter == SDLK_o) files_.open();
  if (letter == SDLK_s) is_shifted ? files_.save_as(model_) : files_.save(model_);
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

void Panel::update_scope_view() {
  LiveApp& app = model_.app;
  std::span<const float> samples;
  scope_view_.period_s.reset();
  if (Calibration* calibration = app.calibration()) {
    if (std::exchange(scope_open_count_, 0) != 0 || !calibration->has_picture())
      scope_view_.configure({});
    if (calibration->has_picture() && scope_view_.size() == 0)
      scope_view_.configure(calibration->picture_setup());
    if (calibration->has_picture()) samples = calibration->take_samples();
  } else {
    if (std::exchange(scope_open_count_, app.open_count()) != app.open_count())
      scope_view_.configure(virtual_scope(model_.host().setup(), scope_faults_));
    const Values& values = model_.frame().values;
    if (model_.host().setup().slow == 1)
      scope_view_.period_s =
          (1.0 + values[param_id("clock.interlace")]) / values[param_id("clock.refresh")];
    samples = model_.host().playback().take_samples();
  }
  const PixelSize wall = projector_ ? projector_->pixels() : PixelSize{};
  scope_view_.update(samples, std::max(picture_size_, std::min(wall.width, wall.height)));
}

// The audience sees only the figure: no pointer, no pattern and no message.
void Panel::update_projector() {
  if (std::exchange(projector_display_, display_) != display_) {
    projector_.reset();
    const auto open = [this] {
      projector_ = std::make_unique<Window>("animac projector", PixelSize{}, display_);
    };
    if (display_ && !model_.attempt(open)) display_ = projector_display_ = std::nullopt;
    if (projector_moved_) projector_moved_(display_);
  }
  SDL_ShowCursor(projector_ && SDL_GetMouseFocus() != window_.handle() ? SDL_DISABLE : SDL_ENABLE);
  if (projector_)
    projector_->show_picture_only(
        scope_open_count_ != 0 ? scope_view_.picture() : std::span<const std::uint32_t>{},
        scope_view_.size());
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
  contents(scope_view_.picture().empty()
               ? nullptr
               : window_.upload(scope_view_.picture(), scope_view_.size()));
  ImGui::End();
  gui_.end_frame();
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
  draw_top_bar(model_, files_, scope_view_.look, display_);
  const float gap = ImGui::GetStyle().ItemSpacing.y;
  const float deck_height = DeckPane::height(model_);
  const float keys_height = KeyframePane::shows(model_) ? KeyframePane::height() + gap : 0;
  const float piano_height = piano_.shows(model_) ? Piano::height() + gap : 0;
  const float height = std::max(ImGui::GetContentRegionAvail().y - piano_height - keys_height -
                                    deck_height - px(16) - 2 * gap,
                                px(60));
  const bool sets_up = model_.page == PanelPage::set_up;
  const float right_width = px(model_.shows_effects ? 372 : 284);

  if (sets_up) {
    pane("set-up", {px(440), height}, [this] { setup_.draw(model_); });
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
  if (!sets_up) {
    ImGui::SameLine();
    tabbed_pane(model_, {"Values", "Effects"}, model_.shows_effects, {right_width, height},
                [this] { draw_right_pane(); });
  }
  if (piano_height > 0) pane("piano", {0, Piano::height()}, [this] { draw_piano(); });
  if (keys_height > 0)
    pane("keys", {0, KeyframePane::height()}, [this] { keyframes_.draw(model_); });
  pane("deck", {0, deck_height}, [this] { deck_.draw(model_); });
  status_.draw(model_);
  files_.draw(model_);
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
