#pragma once

#include <functional>
#include <string>

#include "core/base/midi_message.hpp"
#include "devices/midi/ports.hpp"

namespace animac {

// A MidiHub's callbacks. Any may be empty. Every name is a `stable_name`.
struct MidiHooks {
  // [hub] Whether to open a port. Called at every scan for each port that is not open.
  std::function<bool(const MidiPort&)> wanted;
  // [hub] Called each time a port connects, before any of its messages. Also called for animac:in.
  std::function<void(int slot, const std::string& name)> on_connect;
  // [hub] Called after its last message.
  std::function<void(const std::string& name)> on_disconnect;
  // [port] Called on one thread at a time for each slot. Must not block. Returns false if the queue
  // is full. JACK hands over a whole period at once, with how far ahead in it each message lies.
  std::function<bool(int slot, MidiMessage, double ahead_s)> receive;

  // Serial ports to open as well, without consulting `wanted`.
  std::vector<std::string> serial;
  // [hub] Reports why one of those cannot be opened.
  std::function<void(const std::string& message)> on_error;
};

}  // namespace animac
