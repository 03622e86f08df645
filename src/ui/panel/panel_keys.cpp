#include "ui/panel/panel_keys.hpp"

#include <SDL.h>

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

// A key that types something comes twice: as a key, and then as its text.
void PanelKeys::handle(const SDL_Event& event, bool has_piano) {
  const bool is_key = event.type == SDL_KEYDOWN;
  if (is_key) {
    is_repeat_ = event.key.repeat != 0;
    is_played_ = model_.app.host() != nullptr && has_piano && piano_.press(model_, event.key);
  }
  if (!is_played_) press(is_key ? key_of(event.key.keysym) : unshifted(event.text.text[0]));
}

void PanelKeys::shortcut(const SDL_KeyboardEvent& event) {
  if (model_.app.host() == nullptr) return;
  const SDL_Keycode letter = event.keysym.sym;
  const bool is_shifted = (event.keysym.mod & KMOD_SHIFT) != 0;
  if (letter == SDLK_k) piano_.toggle_typing(model_);
  if (letter == SDLK_o) files_.open(model_);
  if (letter == SDLK_e) files_.exporter.open(model_);
  if (letter == SDLK_z || letter == SDLK_y) model_.undo_what_shows(letter == SDLK_y || is_shifted);
  if (letter != SDLK_s) return;
  if (model_.page == PanelPage::set && !model_.session.set.document().pieces().empty()) {
    is_shifted ? files_.save_set_as(model_) : files_.save_set(model_);
  } else {
    is_shifted ? files_.save_as(model_) : files_.save(model_);
  }
}

void PanelKeys::press(int pressed) {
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

}  // namespace animac
