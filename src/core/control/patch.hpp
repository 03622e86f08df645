#pragma once

#include <algorithm>
#include <vector>

#include "core/control/binding.hpp"
#include "core/control/cv_inputs.hpp"
#include "core/control/led_feedback.hpp"

namespace animac {

// The selected bank, bone and scene. Each counts from 1.
struct Selection {
  int bank = 1;
  int banks = 1;
  int bone = 1;
  int scene = 0;  // none

  bool enables(const Control& control) const noexcept {
    return (control.bank == 0 || control.bank == bank) &&
           (control.bone == 0 || control.bone == bone);
  }

  int number_of(CommandType type) const noexcept {
    if (type == CommandType::bank) return bank;
    if (type == CommandType::bone) return bone;
    return type == CommandType::scene ? scene : 0;
  }
};

// Maps each knob to its bindings, with higher layers of controls shadowing lower ones.
class Patch {
 public:
  explicit Patch(std::vector<Control> controls);
  Patch(const Patch&) = delete;

  template <class Visit>
  void for_each_binding(const ControlInput& input, const Visit& visit) noexcept {
    for (const Connection& connection : std::ranges::equal_range(
             connections_, key(input.source, input.number), {}, &Connection::key)) {
      if (!connection.mask[16U * input.port + input.channel - 1]) continue;
      Binding& binding = bindings_[connection.binding];
      if (connection.led >= 0) leds_[connection.led].led.on_input(input, binding.control());
      visit(binding);
    }
  }

  // Each LED shows the first of its bindings that is enabled, or else turns off.
  template <class ShareOf>
  void update_leds(const Selection& selection, const NotificationSender& notifier,
                   const ShareOf& normalized_input) noexcept {
    for (auto& [led, bindings] : leds_) {
      const auto shown = std::ranges::find_if(
          bindings, [&](std::size_t i) { return selection.enables(controls_[i]); });
      led.show(shown == bindings.end() ? 0 : normalized_input(bindings_[*shown]), notifier);
    }
  }

  Binding& binding(std::size_t control) noexcept { return bindings_[control]; }
  void archive(StateArchive& state) {
    for (std::size_t i = 0; i < bindings_.size(); ++i) bindings_[i].archive(state, i);
  }
  CvInputSet cv_inputs() const noexcept { return cv_inputs_; }
  int banks() const noexcept { return banks_; }
  // For each control, whether any input can reach it.
  std::vector<bool> connected() const;

 private:
  using ChannelMask = std::bitset<std::size_t{16} * max_midi_ports>;  // each channel of each port

  struct Connection {
    int key;
    std::size_t binding;
    ChannelMask mask;
    int led = -1;
  };

  struct BoundLed {
    LedFeedback led;
    std::vector<std::size_t> bindings;
  };

  static constexpr int key(Source source, int number) noexcept {
    return 16384 * static_cast<int>(source) + number;
  }
  static std::vector<int> keys_shadowed(const Knob& knob);
  void build_connections();
  void bind_leds();

  std::vector<Control> controls_;
  std::vector<Binding> bindings_;        // one for each control
  std::vector<Connection> connections_;  // in order of key
  std::vector<BoundLed> leds_;
  CvInputSet cv_inputs_;
  int banks_ = 1;
};

}  // namespace animac
