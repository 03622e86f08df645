#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "core/base/midi_message.hpp"
#include "devices/midi/hooks.hpp"
#include "devices/midi/slots.hpp"

namespace animac {

// All of animac's MIDI: its own ports, animac:in and animac:out, and the wanted ones as they are
// plugged in and out. Each is known by a slot, which it has again when it returns.
//
// Its thread is to MIDI what the driver thread is to sound: it makes every call that can block.
// They are two, so that a controller's stalled server never holds up the watch on the card.
class MidiHub {
 public:
  static constexpr int slots = MidiSlots::count;
  static constexpr int own_slots =
      MidiSlots::own;  // the first are animac:in, one for each MIDI system

  using Hooks = MidiHooks;

  // Returns after the first scan, whose hooks run on the hub's thread like all later ones. Having
  // no MIDI system at all is no fault.
  explicit MidiHub(Hooks hooks);
  ~MidiHub();
  MidiHub(const MidiHub&) = delete;
  MidiHub& operator=(const MidiHub&) = delete;

  // [control] On return no hook is running, and none will be.
  void close() noexcept;

  // [one thread] Queues a message for the device in that slot, if it takes any, or for animac:out.
  void send(int slot, MidiMessage message) noexcept;

  // [any] The ports that are open now, animac:in first: none, if there is no MIDI system.
  std::vector<std::string> names() const;
  std::int64_t received() const noexcept;
  std::int64_t dropped() const noexcept;  // of those: malformed, or met by no room

 private:
  struct Impl;
  std::shared_ptr<Impl> impl_;  // shared with a thread that may never return
  std::thread thread_;
};

}  // namespace animac
