#pragma once

#include <algorithm>
#include <vector>

#include "core/control/cv_inputs.hpp"
#include "core/control/led_feedback.hpp"
#include "core/control/binding.hpp"

namespace animac {

// What the performer has picked. Each counts from 1.
struct Cursor {
  int bank = 1;
  int banks = 1;
  int bone = 1;
  int scene = 0;  // none

  bool admits(const Control& control) const noexcept {
    return (control.bank == 0 || control.bank == bank) &&
           (control.bone == 0 || control.bone == bone);
  }

  int number_of(Verb verb) const noexcept {
    if (verb == Verb::bank) return bank;
    if (verb == Verb::bone) return bone;
    return verb == Verb::scene ? scene : 0;
  }
};

// Which knob reaches which wires, once the layers of controls have been laid over each other.
class Patch {
 public:
  explicit Patch(std::vector<Control> controls);
  Patch(const Patch&) = delete;

  template <class Visit>
  void each_wire(const Gesture& gesture, const Visit& visit) noexcept {
    for (const Lead& lead :
         std::ranges::equal_range(leads_, key(gesture.source, gesture.number), {}, &Lead::key)) {
      if (!lead.reach[16U * gesture.port + gesture.channel - 1]) continue;
      Wire& wire = wires_[lead.wire];
      if (lead.lamp >= 0) lamps_[lead.lamp].lamp.hear(gesture, wire.control());
      visit(wire);
    }
  }

  // Each lamp shows the first of its wires that is in play, or else goes out.
  template <class ShareOf>
  void light_lamps(const Cursor& cursor, const Mailbox& mailbox, const ShareOf& share_of) noexcept {
    for (auto& [lamp, wires] : lamps_) {
      const auto shown =
          std::ranges::find_if(wires, [&](std::size_t i) { return cursor.admits(controls_[i]); });
      lamp.show(shown == wires.end() ? 0 : share_of(wires_[*shown]), mailbox);
    }
  }

  Wire& wire(std::size_t control) noexcept { return wires_[control]; }
  JackSet jacks() const noexcept { return jacks_; }
  int banks() const noexcept { return banks_; }

 private:
  using Reach = std::bitset<std::size_t{16} * max_midi_ports>;  // each channel of each port

  struct Lead {
    int key;
    std::size_t wire;
    Reach reach;
    int lamp = -1;
  };

  struct WiredLamp {
    Lamp lamp;
    std::vector<std::size_t> wires;
  };

  static constexpr int key(Source source, int number) noexcept {
    return 16384 * static_cast<int>(source) + number;
  }
  static std::vector<int> keys_taken(const Knob& knob);
  void lay_leads();
  void wire_lamps();

  std::vector<Control> controls_;
  std::vector<Wire> wires_;  // one for each control
  std::vector<Lead> leads_;  // in order of key
  std::vector<WiredLamp> lamps_;
  JackSet jacks_;
  int banks_ = 1;
};

}  // namespace animac
