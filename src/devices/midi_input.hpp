#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/midi_message.hpp"
#include "devices/midi_ports.hpp"

namespace animac {

// Listens on a port of its own, animac:in, and to any others that are named.
class MidiInput {
 public:
  // Takes one port's messages on that port's thread, without waiting. False if it had no room.
  using Sink = std::function<bool(MidiMessage)>;

  // Each of `wanted` is part of a name, and opens every port that fits it best. Throws Error, with
  // the choices, if one fits none. Having no MIDI system at all is no fault.
  MidiInput(std::span<const std::string> wanted, const std::function<Sink()>& make_sink);
  ~MidiInput() { close(); }
  MidiInput(const MidiInput&) = delete;
  MidiInput& operator=(const MidiInput&) = delete;

  // [control] On return no sink is running, and none will be.
  void close() noexcept;

  // [any] The ports that were opened: none, if there is no MIDI system.
  const std::vector<std::string>& names() const noexcept { return names_; }
  std::int64_t received() const noexcept;
  std::int64_t dropped() const noexcept;  // malformed, or met by a full sink

 private:
  struct Listener;

  void open_own_ports(const std::function<Sink()>& make_sink);
  void open_named_ports(std::span<const std::string> wanted,
                        const std::function<Sink()>& make_sink);

  std::vector<std::shared_ptr<Listener>> listeners_;
  std::vector<std::string> names_;
};

}  // namespace animac
