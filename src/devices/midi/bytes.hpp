#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "core/base/machine_control.hpp"
#include "core/base/midi_message.hpp"

// MIDI messages as bytes.
namespace animac {

using MidiBytes = std::span<const std::uint8_t>;

// The size of a message with this status. 0 for a data byte, an undefined status or SysEx.
constexpr std::size_t midi_size(std::uint8_t status) noexcept {
  constexpr std::array<std::size_t, 16> system{0, 2, 3, 2, 0, 0, 1, 0, 1, 0, 1, 1, 1, 0, 1, 1};
  if (status < 0x80) return 0;
  if (status >= 0xf0) return system[status - 0xf0];
  return status >= 0xc0 && status < 0xe0 ? 2 : 3;  // program, pressure: one data byte
}

// SysEx, the last fragment of one, or active sensing: valid, but no message for `read_midi`.
inline bool is_ignorable_midi(MidiBytes bytes) noexcept {
  if (bytes.empty()) return false;
  const bool ends_sysex = bytes.back() == 0xf7 && (bytes.size() == 1 || bytes.front() < 0x80);
  return bytes.front() == 0xf0 || bytes.front() == 0xfe || ends_sysex;
}

// Passes on a standing time code (hours, minutes, seconds, frames) as eight quarter frames.
void read_time_code(MidiBytes code, const auto& take) noexcept {
  for (std::size_t piece = 0; piece < 8; ++piece) {
    const int byte = code[3 - piece / 2] % 128;
    const auto data =
        static_cast<std::uint8_t>(16 * piece + (piece % 2 == 0 ? byte % 16 : byte / 16));
    take(MidiMessage{midi::time_code, data, 1});
  }
}

// One SysEx may hold several commands. Those from 0x40 to 0x77 have a count, and that many bytes.
void read_machine_commands(MidiBytes bytes, const auto& take) noexcept {
  while (!bytes.empty() && bytes[0] != 0) {  // 0 leads to an extension, and none is defined
    const std::uint8_t code = bytes[0];
    const bool has_data = code >= 0x40 && code < 0x78;
    if (has_data && (bytes.size() < 2 || bytes.size() - 2 < bytes[1])) return;
    const MidiBytes data = has_data ? bytes.subspan(2, bytes[1]) : MidiBytes();
    bytes = bytes.subspan(has_data ? 2 + data.size() : 1);
    if (static_cast<MachineCommand>(code) != MachineCommand::locate) {
      take(MidiMessage{midi::machine_control, code, data.empty() ? std::uint8_t{0} : data[0]});
    } else if (data.size() >= 5 && data[0] == 1) {  // a time, and not a register that holds one
      read_time_code(data.subspan(1), take);
    }
  }
}

// Passes on what a SysEx holds for the tape, for any device number: MMC, or the full frame that is
// sent when time code stops.
void read_sysex(MidiBytes bytes, const auto& take) noexcept {
  if (bytes.size() < 6 || bytes[0] != 0xf0 || bytes[1] != 0x7f || bytes.back() != 0xf7) return;
  const MidiBytes body = bytes.subspan(4, bytes.size() - 5);
  if (std::ranges::any_of(body, [](int byte) { return byte >= 0x80; })) return;
  if (bytes[3] == 1 && body.size() == 5 && body[0] == 1) read_time_code(body.subspan(1), take);
  if (bytes[3] == 6) read_machine_commands(body, take);
}

// None, if it is malformed.
inline std::optional<MidiMessage> read_midi(MidiBytes bytes) noexcept {
  if (bytes.empty() || bytes.size() != midi_size(bytes.front())) return std::nullopt;
  if (std::ranges::any_of(bytes.subspan(1), [](int byte) { return byte >= 0x80; })) {
    return std::nullopt;
  }
  const auto byte = [&](std::size_t i) -> std::uint8_t { return i < bytes.size() ? bytes[i] : 0; };
  return MidiMessage{byte(0), byte(1), byte(2)};
}

// The first `midi_size` of these are the message.
constexpr std::array<std::uint8_t, 3> midi_bytes(MidiMessage message) noexcept {
  return {message.status, message.data1, message.data2};
}

}  // namespace animac
