#pragma once

#include <vector>

#include "core/base/realtime.hpp"
#include "core/control/event.hpp"
#include "core/control/cv_inputs.hpp"
#include "core/control/midi_decoder.hpp"
#include "core/control/patch.hpp"
#include "core/control/scenes.hpp"

namespace animac {

struct TimedOrder {
  Order order;
  double time_s;
};

// Where the performer's hands are: takes actions, and lays their smoothed effect over the rig's
// values once a frame.
class Desk {
 public:
  // `rig` outlives the desk.
  Desk(const Rig& rig, std::vector<Control> controls, const std::vector<Scene>& scenes = {},
       Mailbox mailbox = {});

  // Actions that mean nothing here are ignored.
  void receive(const Action& action, double time_s) noexcept ANIMAC_NONBLOCKING;
  void hear(const SoundBlock& block) noexcept ANIMAC_NONBLOCKING;

  // `values` comes in as the rig's own. `step_s` is the time since the last call.
  void apply(Values& values, double time_s, double step_s) noexcept ANIMAC_NONBLOCKING;

  // For the lamps of buttons whose work is done elsewhere. `armed` has a flag for each bone.
  void light(Verb verb, bool lit) noexcept { lit_[static_cast<std::size_t>(verb)] = lit; }
  void show_armed(std::span<const std::uint8_t> armed) noexcept { armed_ = armed; }

  // The orders for the tempo and the tape that have come since this was last cleared.
  BoundedVector<TimedOrder>& transport() noexcept { return transport_; }

  const Cursor& cursor() const noexcept { return cursor_; }
  bool untouched() const noexcept {
    return strips_.touched().empty() && !decoder_.waiting() && !fader_;
  }

  // For carrying on from the desk of an earlier act, which is of no use afterwards.
  void take_place_of(Desk& old, bool same_figure) noexcept;
  Strips& strips() noexcept { return strips_; }
  Patch& patch() noexcept { return patch_; }

 private:
  void act(const MidiMessage& message, double time_s) noexcept;
  void play(std::span<const Gesture> gestures) noexcept;
  void press(Wire& wire, Order order, const Gesture& gesture) noexcept;
  void obey(const Order& order, double time_s) noexcept;
  int count_of(Verb verb) const noexcept;
  double lamp_share(const Wire& wire) const noexcept;

  const Rig& rig_;
  Mailbox mailbox_;
  Patch patch_;
  Strips strips_;
  SceneBook scenes_;
  MidiDecoder decoder_;
  Jacks jacks_;
  Cursor cursor_;
  std::optional<Order> fader_;  // a morph is worked out only once a frame
  BoundedVector<TimedOrder> transport_{1024};
  TimedOrder clock_{{}, -1e9};  // the last tick, with its port for a number
  std::bitset<64> lit_;
  std::span<const std::uint8_t> armed_;
  bool learning_ = false;
};

}  // namespace animac
