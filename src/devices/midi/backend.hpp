#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "devices/midi/bytes.hpp"

namespace animac {

// One of the machine's ways of carrying MIDI: ALSA, JACK, Core MIDI or Windows's. Each slot can be
// joined to one source and one destination. It is used by one thread, and any call may block.
class MidiBackend {
 public:
  // [port]
  using ReceiveCallback = std::function<void(int slot, MidiBytes)>;

  virtual ~MidiBackend() = default;

  virtual std::string driver() const = 0;

  // False for good once its server has died. All that is then left to do is to destroy it.
  virtual bool alive() const { return true; }

  // Full names, which may repeat.
  virtual std::vector<std::string> sources() = 0;
  virtual std::vector<std::string> destinations() = 0;

  // These say whether they could. `nth` counts from 0 among the ports of that name.
  virtual bool open_own_ports(int slot) = 0;
  virtual bool connect_input(int slot, const std::string& source, int nth) = 0;
  virtual bool connect_output(int slot, const std::string& destination, int nth) = 0;

  // False if that joint is known to be broken, as by a port that left and came back.
  virtual bool is_input_connected(int /*slot*/) { return true; }
  virtual bool is_output_connected(int /*slot*/) { return true; }

  virtual void send(int slot, MidiMessage message) = 0;

  // Undoes `listen` and `speak`.
  virtual void disconnect(int slot) = 0;
};

// Each gives null if that system does not work here.
using MidiBackendFactory = std::function<std::unique_ptr<MidiBackend>(
    const std::string& client, MidiBackend::ReceiveCallback)>;

// The machine's own, which are there or not for good.
std::vector<MidiBackendFactory> native_midi_factories();
// JACK's, whose server may come and go. Empty in a build without it.
MidiBackendFactory jack_midi_factory();
// All of those, in that order.
std::vector<MidiBackendFactory> midi_factories();

}  // namespace animac
