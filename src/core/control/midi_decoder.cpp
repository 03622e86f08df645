#include "core/control/midi_decoder.hpp"

#include <cmath>
#include <utility>

namespace animac {
namespace {

constexpr std::size_t all_channels = std::size_t{16} * max_midi_ports;
constexpr std::size_t all_pairs = 33 * all_channels;

namespace cc {
constexpr int data_high = 6;
constexpr int data_low = 38;
constexpr int increment = 96;
constexpr int decrement = 97;
constexpr int nrpn_low = 98;
constexpr int nrpn_high = 99;
constexpr int rpn_high = 101;
constexpr int all_sound_off = 120;
constexpr int reset_controllers = 121;
constexpr int all_notes_off = 123;
}  // namespace cc

ControlInput as(Source source, ControlInput input, int number, int position) noexcept {
  input.source = source;
  input.number = number;
  input.position = position;
  return input;
}

bool is_well_formed(const MidiMessage& message) noexcept {
  return message.data1 < 128 && message.data2 < 128 && message.port < max_midi_ports;
}

ControlInput plain_input(const MidiMessage& message, double time_s) noexcept {
  return {.port = message.port,
          .channel = static_cast<std::uint8_t>(message.channel()),
          .number = message.data1,
          .position = message.data2,
          .time_s = time_s};
}

// A host that loops takes the time backward.
bool has_timed_out(const ControlInput& last, double time_s) noexcept {
  return std::abs(time_s - last.time_s) >= MidiDecoder::pair_timeout_s;
}

}  // namespace

MidiDecoder::MidiDecoder() : channels_(all_channels), waiting_(all_pairs), inputs_(all_pairs) {}

std::span<const ControlInput> MidiDecoder::decode(const MidiMessage& message,
                                                  double time_s) noexcept {
  inputs_.clear();
  if (!is_well_formed(message)) return {};
  const ControlInput plain = plain_input(message, time_s);
  Channel& channel = channels_[16 * message.port + message.channel() - 1];
  const auto read = [&](Source source, int number, int position) {
    inputs_.push_back(as(source, plain, number, position));
  };
  switch (message.kind()) {
    case midi::control_change:
      control_change(channel, plain);
      break;
    case midi::note_on:
      channel.notes[message.data1] = message.data2 > 0;
      read(Source::note, message.data1, message.data2);
      break;
    case midi::note_off:
      channel.notes[message.data1] = false;
      read(Source::note, message.data1, 0);
      break;
    case midi::key_pressure:
      channel.pressed_keys[message.data1] = message.data2 > 0;
      read(Source::key_pressure, message.data1, message.data2);
      break;
    case midi::pressure:
      channel.pressed = message.data1 > 0;
      read(Source::pressure, 0, message.data1);
      break;
    case midi::bend:
      channel.bent = message.data2 != 64 || message.data1 != 0;
      read(Source::bend, 0, 128 * message.data2 + message.data1);
      break;
    case midi::program_change:
      read(Source::program, message.data1, 127);
      read(Source::any_program, 0, message.data1);
      break;
    default:
      break;
  }
  return inputs_;
}

bool MidiDecoder::is_reset(const MidiMessage& message) noexcept {
  return message.kind() == midi::control_change && is_well_formed(message) &&
         (message.data1 == cc::all_sound_off || message.data1 == cc::reset_controllers ||
          message.data1 == cc::all_notes_off);
}

// Knobs and faders stay where they are, and so do their values.
std::span<const ControlInput> MidiDecoder::release(const MidiMessage& message,
                                                   double time_s) noexcept {
  inputs_.clear();
  if (!is_reset(message)) return {};
  Channel& channel = channels_[16 * message.port + message.channel() - 1];
  const ControlInput plain = plain_input(message, time_s);
  for (int note = 0; note < 128; ++note) {
    if (channel.pressed_keys[note]) inputs_.push_back(as(Source::key_pressure, plain, note, 0));
    if (channel.notes[note]) inputs_.push_back(as(Source::note, plain, note, 0));
  }
  channel.notes = channel.pressed_keys = {};
  if (message.data1 != cc::reset_controllers) return inputs_;
  if (std::exchange(channel.pressed, false)) inputs_.push_back(as(Source::pressure, plain, 0, 0));
  if (std::exchange(channel.bent, false)) inputs_.push_back(as(Source::bend, plain, 0, 8192));
  return inputs_;
}

void MidiDecoder::control_change(Channel& channel, ControlInput input) noexcept {
  inputs_.push_back(input);
  const int number = input.number;
  if (number < 32) {
    high_byte(channel.pairs[number], as(Source::cc_pair, input, number, input.position));
  } else if (number < 64) {
    low_byte(channel.pairs[number - 32], input);
  }

  if (number >= cc::nrpn_low && number <= cc::rpn_high) {
    flush_pair(channel.entry);
    channel.nrpn_chosen = number <= cc::nrpn_high;
    if (number == cc::nrpn_high) channel.nrpn_high = input.position;
    if (number == cc::nrpn_low) channel.nrpn_low = input.position;
  } else if (channel.nrpn_chosen) {
    data_entry(channel, input);
  }
}

void MidiDecoder::data_entry(Channel& channel, ControlInput input) noexcept {
  const int nrpn = 128 * channel.nrpn_high + channel.nrpn_low;
  ControlInput& whole = channel.entry.whole;
  const bool is_data = input.number == cc::data_high || input.number == cc::data_low;
  if (whole.number != nrpn && !is_data) return;
  if (std::exchange(whole.number, nrpn) != nrpn) whole.position = -1;
  if (input.number == cc::data_high) {
    inputs_.push_back(as(Source::nrpn_coarse, input, nrpn, input.position));
    high_byte(channel.entry, as(Source::nrpn, input, nrpn, input.position));
  } else if (input.number == cc::data_low) {
    low_byte(channel.entry, input);
  } else if (whole.position < 0) {
    return;
  } else if (input.number == cc::increment || input.number == cc::decrement) {
    whole.position =
        std::clamp(whole.position + (input.number == cc::increment ? 1 : -1), 0, 16383);
    inputs_.push_back(as(Source::nrpn, input, nrpn, whole.position));
  }
}

// Either byte alone could be 127 steps out, so the one that leads is held back. MIDI has the high
// byte lead, but some controllers do the opposite: the first byte after a pause shows which.
void MidiDecoder::high_byte(Pair& pair, ControlInput input) noexcept {
  const int before = pair.whole.position;
  const bool low_waits = pair.waiting && pair.last == Byte::low;
  if (!low_waits && has_timed_out(pair.whole, input.time_s)) pair.low_first = false;
  const bool is_carry = low_waits && before >= 0 &&
                        input.position == before / 128 + (pair.low < before % 128 ? 1 : -1);
  input.position *= 128;
  if (pair.low_first || is_carry) {
    input.position += pair.low;
    pair.waiting = false;
    inputs_.push_back(input);
  } else {
    flush_pair(pair);
    hold(pair);
  }
  pair.whole = input;
  pair.last = Byte::high;
}

void MidiDecoder::low_byte(Pair& pair, const ControlInput& input) noexcept {
  bool wraps = false;
  if (pair.last == Byte::low) {
    // This sender leaves out a high byte that has not changed. One may follow a wrap.
    flush_pair(pair);
    pair.low_first = false;
    wraps = std::abs(input.position - pair.low) > 64;
  } else if (!pair.waiting) {
    pair.low_first |= pair.last == Byte::none || has_timed_out(pair.whole, input.time_s);
  }
  pair.low = input.position;
  pair.last = Byte::low;
  pair.whole.time_s = input.time_s;
  hold(pair);
  if (!pair.low_first && !wraps) flush_pair(pair);
}

void MidiDecoder::hold(Pair& pair) noexcept {
  pair.waiting = true;
  if (!std::exchange(pair.listed, true)) waiting_.push_back(&pair);
}

void MidiDecoder::flush_pair(Pair& pair) noexcept {
  int& position = pair.whole.position;
  if (!std::exchange(pair.waiting, false) || position < 0) return;
  if (pair.last == Byte::low) position = position / 128 * 128 + pair.low;
  // A sender that has no low bytes must still reach the maximum.
  if (pair.low < 0 && position == 127 * 128) position = 16383;
  inputs_.push_back(pair.whole);
}

std::span<const ControlInput> MidiDecoder::flush_expired(double time_s) noexcept {
  inputs_.clear();
  std::size_t kept = 0;
  for (Pair* pair : waiting_) {
    if (has_timed_out(pair->whole, time_s)) flush_pair(*pair);
    pair->listed = pair->waiting;
    if (pair->listed) waiting_[kept++] = pair;
  }
  waiting_.truncate(kept);
  return inputs_;
}

}  // namespace animac
