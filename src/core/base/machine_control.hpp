#pragma once

#include <cstdint>

namespace animac {

// MIDI Machine Control (MMC) arrives as SysEx, which a MidiMessage cannot hold. Each command is
// passed on under a status that MIDI leaves undefined, with its code in data1.
namespace midi {
inline constexpr int machine_control = 0xf4;
}  // namespace midi

enum class MachineCommand : std::uint8_t {
  stop = 0x01,
  play = 0x02,
  deferred_play = 0x03,
  fast_forward = 0x04,
  rewind = 0x05,
  record_strobe = 0x06,
  record_exit = 0x07,
  pause = 0x09,
  locate = 0x44,  // passed on as time code instead
  step = 0x48,    // data2 counts the frames, plus 64 for backward
};

}  // namespace animac
