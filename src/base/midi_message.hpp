#pragma once

#include <cstdint>

namespace animac {

// A MIDI message of up to three bytes, as it came off the wire.
struct MidiMessage {
  std::uint8_t status = 0;
  std::uint8_t data1 = 0;
  std::uint8_t data2 = 0;

  constexpr bool is_control_change() const noexcept { return (status & 0xf0U) == 0xb0; }
  constexpr int channel() const noexcept { return static_cast<int>(status & 0x0fU) + 1; }
};

}  // namespace animac
