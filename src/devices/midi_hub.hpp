#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/midi_message.hpp"
#include "devices/midi_ports.hpp"

namespace animac {

// All of animac's MIDI: its own ports, animac:in and animac:out, and the wanted ones as they are
// plugged in and out. Each is known by a slot, which it has again when it returns.
class MidiHub {
 public:
  static constexpr int slots = 16;
  static constexpr int own_slots = 2;  // the first are animac:in, one for each MIDI system

  // Any may be left empty. Names are stable names. No two [hub] hooks run at once, and one slot
  // has one [port] thread at a time.
  struct Hooks {
    // [hub] Asked at every scan, of each port that is not open.
    std::function<bool(const MidiPort&)> wanted;
    // [hub] Each time it is plugged in, before any of its messages.
    std::function<void(int slot, const std::string& name)> arriving;
    // [hub] After the last of them.
    std::function<void(const std::string& name)> gone;
    // [port] Must not wait. False if it had no room.
    std::function<bool(int slot, MidiMessage)> hear;
  };

  // Makes the first scan, on the caller's thread. Having no MIDI system at all is no fault.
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
  class Workings;
  std::unique_ptr<Workings> workings_;
};

}  // namespace animac
