#include "app/live/input/keyboard.hpp"

#include <utility>

namespace animac {

int unshifted(int pressed) noexcept {
  if (pressed >= 'A' && pressed <= 'Z') return pressed + 'a' - 'A';
  if (pressed == '=') return '+';
  if (pressed == '_') return '-';
  return pressed;
}

std::optional<CalibrationKey> calibration_key(int pressed) noexcept {
  // clang-format off
  switch (pressed) {
    case key::left:                return CalibrationKey::left;
    case key::right:               return CalibrationKey::right;
    case key::up:                  return CalibrationKey::up;
    case key::down:                return CalibrationKey::down;
    case '-': case '_':            return CalibrationKey::less;
    case '+': case '=':            return CalibrationKey::more;
    case 'f': case 'F':            return CalibrationKey::fine;
    case key::enter:               return CalibrationKey::accept;
    case 'q': case 'Q':            return CalibrationKey::quit;
    case 'b': case 'B': case key::backspace: case key::escape: return CalibrationKey::back;
    default:                       return std::nullopt;
  }
  // clang-format on
}

std::optional<ControlCommand> KeyShortcuts::scene_command(int pressed) {
  const std::optional<CommandType> type = std::exchange(pending_scene_command_, std::nullopt);
  if (pressed == 's' || pressed == 'd')
    pending_scene_command_ = pressed == 's' ? CommandType::store : CommandType::scene;
  const bool is_function_key = pressed >= key::f1 && pressed < key::f1 + 12;
  if (!is_function_key && !(type && pressed >= '1' && pressed <= '9')) return std::nullopt;
  return ControlCommand{type.value_or(CommandType::scene),
                        1 + pressed - (is_function_key ? key::f1 : '1')};
}

KeyShortcuts::Effect KeyShortcuts::press(int pressed, KeyControls& key_controls,
                                         const Values& values) {
  if (const std::optional<ControlCommand> command = scene_command(pressed)) return {{*command}};
  for (const auto [key, type] : command_keys) {
    if (pressed == key) return {{ControlCommand{type}}};
  }
  for (const auto& [key, command] : tape_keys) {
    if (pressed == key) return {{command}};
  }
  for (const ParamKeys& keys : param_keys) {
    if (pressed != keys.less && pressed != keys.more) continue;
    const float notches = (pressed == keys.more ? 1.0F : -1.0F) * (fine_ ? 0.2F : 1.0F);
    return {key_controls.turn(keys.key_param, notches, values), key_controls.target(keys.key_param),
            keys.key_param.is_bone_param()};
  }
  if (pressed >= '1' && pressed <= '9') return {{key_controls.choose(pressed - '1')}, {}, true};
  if (pressed == key::tab || pressed == ']') return {{key_controls.step(1)}, {}, true};
  if (pressed == key::back_tab || pressed == '[') return {{key_controls.step(-1)}, {}, true};
  if (pressed == '0') return {key_controls.release_bone(), {}, true};
  if (pressed == 'r') return {key_controls.release_all()};
  if (pressed == 'f') fine_ = !fine_;
  return {};
}

}  // namespace animac
