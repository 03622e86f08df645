#pragma once

#include <functional>
#include <string>

#include "core/base/midi_message.hpp"
#include "devices/midi/ports.hpp"

namespace animac {

// What a MidiHub asks and tells. Any may be left empty, and every name is a stable name.
struct MidiHooks {
  // [hub] Asked at every scan, of each port that is not open.
  std::function<bool(const MidiPort&)> wanted;
  // [hub] Each time it is plugged in, before any of its messages. Said of animac:in too.
  std::function<void(int slot, const std::string& name)> on_connect;
  // [hub] After the last of them.
  std::function<void(const std::string& name)> on_disconnect;
  // [port] On one thread at a time for each slot. Must not wait. False if it had no room.
  std::function<bool(int slot, MidiMessage)> receive;

  // Serial ports to listen to as well, which are wanted without asking.
  std::vector<std::string> serial;
  // [hub] Why one of those cannot be opened.
  std::function<void(const std::string& message)> on_error;
};

}  // namespace animac
