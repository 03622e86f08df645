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

// All of animac's MIDI: its own ports, animac:in and animac:out, and the wanted ports as they are
// plugged in and out. Each port has a slot, and gets the same one when it reconnects.
// The hub's thread makes every MIDI call that can block, as the driver thread does for audio. They
// are separate so that a stalled MIDI server never delays monitoring the audio device.
class MidiHub {
 public:
  static constexpr int slots = MidiSlots::count;
  static constexpr int own_slots = MidiSlots::own;  // the first are animac:in, one for each backend

  using Hooks = MidiHooks;

  // Returns after the first scan, whose hooks run on the hub's thread like all later ones. It is
  // not an error to have no MIDI backend.
  explicit MidiHub(Hooks hooks);
  ~MidiHub();
  MidiHub(const MidiHub&) = delete;
  MidiHub& operator=(const MidiHub&) = delete;

  // [control] On return no hook is running, and none will be.
  void close() noexcept;

  // [one thread] Queues a message for the device in that slot, if it takes any, or for animac:out.
  void send(int slot, MidiMessage message) noexcept;

  // [any] The open ports, animac:in first. Empty if there is no MIDI backend.
  std::vector<std::string> names() const;
  std::int64_t received() const noexcept;
  std::int64_t dropped() const noexcept;  // of those: malformed, or the queue was full

 private:
  struct Impl;
  std::shared_ptr<Impl> impl_;  // shared with a thread that may never return
  std::thread thread_;
};

}  // namespace animac
