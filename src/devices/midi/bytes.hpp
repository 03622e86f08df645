#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>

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

// SysEx, the last fragment of one, or active sensing: valid, but ignored.
inline bool is_ignorable_midi(MidiBytes bytes) noexcept {
  if (bytes.empty()) return false;
  const bool ends_sysex = bytes.back() == 0xf7 && (bytes.size() == 1 || bytes.front() < 0x80);
  return bytes.front() == 0xf0 || bytes.front() == 0xfe || ends_sysex;
}

// Converts an MTC full-frame SysEx, sent when time code stops, into eight quarter-frame messages.
inline std::optional<std::array<MidiMessage, 8>> read_full_frame(MidiBytes bytes) noexcept {
  if (bytes.size() != 10 || bytes[0] != 0xf0 || bytes[1] != 0x7f || bytes[3] != 1 || bytes[4] != 1)
    return std::nullopt;
  std::array<MidiMessage, 8> pieces;
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    const int byte = bytes[8 - piece / 2] % 128;
    const auto data =
        static_cast<std::uint8_t>(16 * piece + (piece % 2 == 0 ? byte % 16 : byte / 16));
    pieces[piece] = {midi::time_code, data, 1};
  }
  return pieces;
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
