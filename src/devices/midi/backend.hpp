#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "devices/midi/bytes.hpp"

namespace animac {

// A MIDI API: ALSA, JACK, Core MIDI or Windows MM. Each slot can be connected to one source and one
// destination. It is used by one thread, and any call may block.
class MidiBackend {
 public:
  // [port]
  using ReceiveCallback = std::function<void(int slot, MidiBytes, double ahead_s)>;

  virtual ~MidiBackend() = default;

  virtual std::string driver() const = 0;

  // Permanently false once its server has died; it can then only be destroyed.
  virtual bool alive() const { return true; }

  // Full names, which may repeat.
  virtual std::vector<std::string> sources() = 0;
  virtual std::vector<std::string> destinations() = 0;

  // These return whether they succeeded. `nth` counts from 0 among the ports of that name.
  virtual bool open_own_ports(int slot) = 0;
  virtual bool connect_input(int slot, const std::string& source, int nth) = 0;
  virtual bool connect_output(int slot, const std::string& destination, int nth) = 0;

  // False if that connection is known to be broken, as when a port left and came back.
  virtual bool is_input_connected(int /*slot*/) { return true; }
  virtual bool is_output_connected(int /*slot*/) { return true; }

  virtual void send(int slot, MidiMessage message) = 0;

  // Undoes `connect_input` and `connect_output`.
  virtual void disconnect(int slot) = 0;
};

// A factory returns null if its backend does not work here.
using MidiBackendFactory = std::function<std::unique_ptr<MidiBackend>(
    const std::string& client, MidiBackend::ReceiveCallback)>;

// The platform's native backends, whose availability never changes.
std::vector<MidiBackendFactory> native_midi_factories();
// JACK's, whose server may come and go. Empty in a build without it.
MidiBackendFactory jack_midi_factory();
// All of those, in that order.
std::vector<MidiBackendFactory> midi_factories();

}  // namespace animac
