#pragma once

#include <cstdint>

namespace animac {

inline constexpr int max_midi_ports = 16;

// The kinds of message.
namespace midi {
inline constexpr int note_off = 0x80;
inline constexpr int note_on = 0x90;
inline constexpr int key_pressure = 0xa0;
inline constexpr int control_change = 0xb0;
inline constexpr int program_change = 0xc0;
inline constexpr int pressure = 0xd0;
inline constexpr int bend = 0xe0;
inline constexpr int time_code = 0xf1;  // data2 = 1 marks a piece of a full frame
inline constexpr int song_position = 0xf2;
inline constexpr int clock = 0xf8;
inline constexpr int start = 0xfa;
inline constexpr int resume = 0xfb;
inline constexpr int stop = 0xfc;
}  // namespace midi

// A raw MIDI message of up to three bytes.
struct MidiMessage {
  std::uint8_t status = 0;
  std::uint8_t data1 = 0;
  std::uint8_t data2 = 0;
  std::uint8_t port = 0;  // index of the open port that received it

  constexpr int kind() const noexcept { return status < 0xf0 ? status & 0xf0 : status; }
  constexpr int channel() const noexcept { return static_cast<int>(status & 0x0fU) + 1; }
};

}  // namespace animac
