#include "ui/panel/panel.hpp"

#include <SDL.h>

#include <thread>
#include <utility>

#include "ui/panel/bone_tree.hpp"
#include "ui/panel/calibration_pane.hpp"
#include "ui/panel/inspector.hpp"
#include "ui/panel/top_bar.hpp"
#include "ui/panel/widgets.hpp"

namespace animac {
namespace {

// Of a key that types nothing, or 0.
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
bool may_repeat(Verb verb) {
  return verb == Verb::bone || verb == Verb::next_frame || verb == Verb::previous_frame ||
         verb == Verb::skip || verb == Verb::keys_on || verb == Verb::keys_back;
}

}  // namespace

Panel::Panel(Evening& evening, const PanelOptions& options)
    : imitation_(options.imitation),
      projector_moved_(options.projector_moved),
      window_("animac", {1280, 720}),
      gui_(window_),
      board_(evening),
      display_(options.projector) {
  tube_.look = options.look;
}

void Panel::run() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds period{16667};
  for (auto began = Clock::now(); step(); began = Clock::now()) {
    // A slow machine still leaves some of each picture's time to others.
    std::this_thread::sleep_until(std::max(began + period, Clock::now() + period / 16));
  }
}

bool Panel::step() {
  Evening& evening = board_.evening;
  if (evening.is_over() || (is_closed_ && !display_)) return false;
  evening.come_back();
  if (evening.performance() != nullptr) board_.catch_up();
  for (SDL_Event event; SDL_PollEvent(&event) != 0 && !hear(event);) {
  }
  update_tube();
  update_projector();

  if (evening.calibration() != nullptr) {
    draw([this](ImTextureID picture) { draw_calibration(picture); });
  } else if (!is_closed_) {
    draw([this](ImTextureID picture) { draw_show(picture); });
  }
  board_.do_chores();
  if (Calibration* calibration = evening.calibration();
      calibration != nullptr && (!calibration->running() || is_closed_ || is_quitting_))
    board_.attempt([&] { evening.end_calibration(!is_quitting_); });
  if (evening.performance() != nullptr) board_.pass_on();
  return true;
}

bool Panel::hear(const SDL_Event& event) {
  const bool is_projectors = projector_ && event.window.windowID == projector_->id();
  const bool is_key = event.type == SDL_KEYDOWN;
  const bool is_close =
      event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_CLOSE;
  const bool is_busy = gui_.is_typing();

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
    if (board_.evening.performance() != nullptr)
      board_.later([this, path] { board_.evening.take_file(path); });
    return true;
  } else if (is_key && (event.key.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0) {
    if (!is_busy || event.key.keysym.sym == SDLK_q)
      command(event.key.keysym.sym, (event.key.keysym.mod & KMOD_SHIFT) != 0);
  } else if (!is_busy && (is_key || event.type == SDL_TEXTINPUT)) {
    if (is_key) is_repeat_ = event.key.repeat != 0;
    press(is_key ? key_of(event.key.keysym) : unshifted(event.text.text[0]));
  }
  return !is_projectors && gui_.hear(event);
}

void Panel::command(int letter, bool is_shifted) {
  if (board_.evening.performance() == nullptr) {
    is_quitting_ |= letter == SDLK_q;
    return;
  }
  if (letter == SDLK_q) board_.performance().playback().request_stop();
  if (letter == SDLK_z || letter == SDLK_y) board_.undo(letter == SDLK_y || is_shifted);
  if (letter == SDLK_o) files_.open();
  if (letter == SDLK_s) is_shifted ? files_.save_as(board_) : files_.save(board_);
}

void Panel::press(int pressed) {
  if (pressed <= 0) return;
  if (Calibration* calibration = board_.evening.calibration()) {
    if (const std::optional<Press> press = calibration_press(pressed))
      board_.later([=] { calibration->press(*press); });
    return;
  }
  Hands hands(board_.act().rig);
  hands.choose(board_.bone());
  const Keyboard::Effect effect = keyboard_.press(pressed, hands, board_.frame().values);
  for (const Action& action : effect.actions) {
    const auto* order = std::get_if<Order>(&action);
    const auto* nudge = std::get_if<Nudge>(&action);
    if (is_repeat_ && order != nullptr && !may_repeat(order->verb)) continue;
    if (nudge != nullptr && board_.is_building() && nudge->id < board_.rig().params().size()) {
      board_.set(nudge->id, board_.value(nudge->id) + nudge->amount);
    } else {
      board_.send(action);
    }
  }
  if (effect.touches_bone && board_.has_bones()) board_.choose(hands.bone());
  if (pressed == key::escape) board_.learn(board_.learning());
  if (pressed == key::enter && board_.has_bones())
    board_.learn(board_.rig().params().path(param_id("bone.*.phi", board_.bone())));
}

void Panel::update_tube() {
  Evening& evening = board_.evening;
  std::span<const float> samples;
  tube_.period_s.reset();
  if (Calibration* calibration = evening.calibration()) {
    if (std::exchange(tube_opening_, 0) != 0 || !calibration->has_picture()) tube_.rewire({});
    if (calibration->has_picture() && tube_.size() == 0) tube_.rewire(calibration->picture_setup());
    if (calibration->has_picture()) samples = calibration->take_samples();
  } else {
    if (std::exchange(tube_opening_, evening.openings()) != evening.openings())
      tube_.rewire(virtual_scope(board_.performance().setup(), imitation_));
    const Values& values = board_.frame().values;
    if (board_.performance().setup().slow == 1)
      tube_.period_s =
          (1.0 + values[param_id("clock.interlace")]) / values[param_id("clock.refresh")];
    samples = board_.performance().playback().take_samples();
  }
  const PixelSize wall = projector_ ? projector_->pixels() : PixelSize{};
  tube_.update(samples, std::max(picture_size_, std::min(wall.width, wall.height)));
}

// The audience sees only the figure: no pointer, no pattern and no message.
void Panel::update_projector() {
  if (std::exchange(projector_display_, display_) != display_) {
    projector_.reset();
    const auto open = [this] {
      projector_ = std::make_unique<Window>("animac projector", PixelSize{}, display_);
    };
    if (display_ && !board_.attempt(open)) display_ = projector_display_ = std::nullopt;
    if (projector_moved_) projector_moved_(display_);
  }
  SDL_ShowCursor(projector_ && SDL_GetMouseFocus() != window_.handle() ? SDL_DISABLE : SDL_ENABLE);
  if (projector_)
    projector_->show_alone(tube_opening_ != 0 ? tube_.picture() : std::span<const std::uint32_t>{},
                           tube_.size());
}

void Panel::draw(const std::function<void(ImTextureID)>& contents) {
  board_.places.clear();
  gui_.begin_frame();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(6), px(6)});
  ImGui::Begin("panel", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  contents(tube_.picture().empty() ? nullptr : window_.upload(tube_.picture(), tube_.size()));
  ImGui::End();
  gui_.end_frame();
  window_.present();
}

void Panel::draw_left_pane() {
  if (board_.page == PanelPage::set_up) return setup_.draw(board_);
  if (board_.is_building()) {
    PatchPane::draw_tools(board_);
    check_box(board_, "Hold the figure still", board_.holds_still);
    if (const char* reason = board_.hindrance()) write_wrapped(reason, ink::amber);
    ImGui::Spacing();
  }
  draw_bone_tree(board_);
}

void Panel::draw_right_pane() {
  if (board_.has_bones()) {
    board_.is_building() ? patch_.draw_bone(board_)
                         : write(board_.rig().bones()[board_.bone()].name, ink::amber);
    draw_bone_values(board_);
    ImGui::Spacing();
  }
  draw_other_values(board_);
}

void Panel::draw_show(ImTextureID picture) {
  draw_top_bar(board_, files_, tube_.look, display_);
  const float gap = ImGui::GetStyle().ItemSpacing.y;
  const float deck_height = DeckPane::height(board_);
  const float keys_height = Timeline::shows(board_) ? Timeline::height() + gap : 0;
  const float height = std::max(
      ImGui::GetContentRegionAvail().y - keys_height - deck_height - px(16) - 2 * gap, px(60));
  const bool sets_up = board_.page == PanelPage::set_up;
  const float right_width = px(284);

  pane(sets_up ? "set-up" : "bones", {px(sets_up ? 440 : 344), height},
       [this] { draw_left_pane(); });
  ImGui::SameLine();
  if (ImGui::BeginChild("picture", {sets_up ? 0 : -right_width - gap, height}, false,
                        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse))
    picture_size_ = static_cast<int>(picture_.draw(board_, picture).size().x);
  ImGui::EndChild();
  const ScreenBox stage{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  if (!sets_up) {
    ImGui::SameLine();
    pane("values", {right_width, height}, [this] { draw_right_pane(); });
  }
  if (keys_height > 0) pane("keys", {0, Timeline::height()}, [this] { timeline_.draw(board_); });
  pane("deck", {0, deck_height}, [this] { deck_.draw(board_); });
  status_.draw(board_);
  files_.draw(board_);
  draw_notices(board_, stage);
}

void Panel::draw_calibration(ImTextureID picture) {
  Calibration& calibration = *board_.evening.calibration();
  pane("calibration", {px(440), 0}, [&] { draw_calibration_page(board_, calibration); });
  ImGui::SameLine();
  const ScreenBox box = draw_picture(picture);
  picture_size_ = static_cast<int>(box.size().x);
  if (!calibration.has_picture()) return;
  write_at({box.middle().x, box.high.y - px(14)},
           calibration.picture_is_ideal() ? "What the scope should show" : "The virtual scope",
           ink::faint, 0.5F);
}

}  // namespace animac
