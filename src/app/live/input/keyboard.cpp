#include "app/live/input/keyboard.hpp"

#include <utility>

namespace animac {

int unshifted(int pressed) noexcept {
  if (pressed >= 'A' && pressed <= 'Z') return pressed + 'a' - 'A';
  if (pressed == '=') return '+';
  if (pressed == '_') return '-';
  return pressed;
}

std::optional<Press> calibration_press(int pressed) noexcept {
  // clang-format off
  switch (pressed) {
    case key::left:                return Press::left;
    case key::right:               return Press::right;
    case key::up:                  return Press::up;
    case key::down:                return Press::down;
    case '-': case '_':            return Press::less;
    case '+': case '=':            return Press::more;
    case 'f': case 'F':            return Press::fine;
    case key::enter:               return Press::accept;
    case 'q': case 'Q':            return Press::quit;
    case 'b': case 'B': case key::backspace: case key::escape: return Press::back;
    default:                       return std::nullopt;
  }
  // clang-format on
}

std::optional<Order> Keyboard::scene_order(int pressed) {
  const std::optional<Verb> verb = std::exchange(scene_verb_, std::nullopt);
  if (pressed == 's' || pressed == 'd') scene_verb_ = pressed == 's' ? Verb::store : Verb::scene;
  const bool is_function_key = pressed >= key::f1 && pressed < key::f1 + 12;
  if (!is_function_key && !(verb && pressed >= '1' && pressed <= '9')) return std::nullopt;
  return Order{verb.value_or(Verb::scene), 1 + pressed - (is_function_key ? key::f1 : '1')};
}

Keyboard::Effect Keyboard::press(int pressed, Hands& hands, const Values& values) {
  if (const std::optional<Order> order = scene_order(pressed)) return {{*order}};
  for (const auto [key, verb] : order_keys) {
    if (pressed == key) return {{Order{verb}}};
  }
  for (const auto& [key, order] : tape_keys) {
    if (pressed == key) return {{order}};
  }
  for (const DialKeys& keys : dial_keys) {
    if (pressed != keys.less && pressed != keys.more) continue;
    const float notches = (pressed == keys.more ? 1.0F : -1.0F) * (fine_ ? 0.2F : 1.0F);
    return {hands.turn(keys.dial, notches, values), hands.target(keys.dial),
            keys.dial.turns_a_bone()};
  }
  if (pressed >= '1' && pressed <= '9') return {{hands.choose(pressed - '1')}, {}, true};
  if (pressed == key::tab || pressed == ']') return {{hands.step(1)}, {}, true};
  if (pressed == key::back_tab || pressed == '[') return {{hands.step(-1)}, {}, true};
  if (pressed == '0') return {hands.release_bone(), {}, true};
  if (pressed == 'r') return {hands.release_all()};
  if (pressed == 'f') fine_ = !fine_;
  return {};
}

}  // namespace animac
