#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/base/midi_message.hpp"
#include "core/engine/host_transport.hpp"

namespace animac {

inline constexpr std::size_t plugin_inputs = 2;   // the side-chain
inline constexpr std::size_t plugin_outputs = 5;  // X, Y, Z, and the loudspeakers

struct HostMidi {
  std::size_t offset;
  MidiMessage message;
};

// What a DAW asks for at once. Any of the channels may be null, or share their memory.
struct HostBlock {
  std::array<const float*, plugin_inputs> in{};
  std::array<float*, plugin_outputs> out{};
  std::size_t samples = 0;
  std::span<const HostMidi> midi;  // in order
  std::optional<HostTransport> transport;
};

}  // namespace animac
