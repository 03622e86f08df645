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
}  // namespace cc

ControlInput as(Source source, ControlInput input, int number, int position) noexcept {
  input.source = source;
  input.number = number;
  input.position = position;
  return input;
}

}  // namespace

MidiDecoder::MidiDecoder() : channels_(all_channels), waiting_(all_pairs), inputs_(all_pairs) {}

std::span<const ControlInput> MidiDecoder::decode(const MidiMessage& message,
                                                  double time_s) noexcept {
  inputs_.clear();
  if (message.data1 > 127 || message.data2 > 127 || message.port >= max_midi_ports) return {};
  const ControlInput plain{.port = message.port,
                           .channel = static_cast<std::uint8_t>(message.channel()),
                           .number = message.data1,
                           .position = message.data2,
                           .time_s = time_s};
  const auto read = [&](Source source, int number, int position) {
    inputs_.push_back(as(source, plain, number, position));
  };
  switch (message.kind()) {
    case midi::control_change:
      control_change(channels_[16 * message.port + message.channel() - 1], plain);
      break;
    case midi::note_on:
      read(Source::note, message.data1, message.data2);
      break;
    case midi::note_off:
      read(Source::note, message.data1, 0);
      break;
    case midi::key_pressure:
      read(Source::key_pressure, message.data1, message.data2);
      break;
    case midi::pressure:
      read(Source::pressure, 0, message.data1);
      break;
    case midi::bend:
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
  if (input.number == cc::data_high) {
    inputs_.push_back(as(Source::nrpn_coarse, input, nrpn, input.position));
    high_byte(channel.entry, as(Source::nrpn, input, nrpn, input.position));
  } else if (whole.number != nrpn || whole.position < 0) {
    return;
  } else if (input.number == cc::data_low) {
    low_byte(channel.entry, input);
  } else if (input.number == cc::increment || input.number == cc::decrement) {
    whole.position =
        std::clamp(whole.position + (input.number == cc::increment ? 1 : -1), 0, 16383);
    inputs_.push_back(as(Source::nrpn, input, nrpn, whole.position));
  }
}

// A high byte alone would be up to 127 steps out, so it is held back.
void MidiDecoder::high_byte(Pair& pair, ControlInput input) noexcept {
  flush_pair(pair);
  input.position *= 128;
  pair.whole = input;
  pair.waiting = true;
  if (!std::exchange(pair.listed, true)) waiting_.push_back(&pair);
}

void MidiDecoder::low_byte(Pair& pair, const ControlInput& input) noexcept {
  if (pair.whole.position < 0) return;
  pair.whole.position = pair.whole.position / 128 * 128 + input.position;
  pair.whole.time_s = input.time_s;
  pair.waiting = false;
  pair.has_low = true;
  inputs_.push_back(pair.whole);
}

void MidiDecoder::flush_pair(Pair& pair) noexcept {
  if (!std::exchange(pair.waiting, false)) return;
  // A sender that has no low bytes must still reach the maximum.
  if (!pair.has_low && pair.whole.position == 127 * 128) pair.whole.position = 16383;
  inputs_.push_back(pair.whole);
}

std::span<const ControlInput> MidiDecoder::flush_expired(double time_s) noexcept {
  inputs_.clear();
  std::size_t kept = 0;
  for (Pair* pair : waiting_) {
    // A host that loops takes the time backward.
    if (std::abs(time_s - pair->whole.time_s) >= low_byte_timeout_s) flush_pair(*pair);
    pair->listed = pair->waiting;
    if (pair->listed) waiting_[kept++] = pair;
  }
  waiting_.truncate(kept);
  return inputs_;
}

}  // namespace animac
