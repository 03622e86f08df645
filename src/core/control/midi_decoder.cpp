#include "core/control/midi_decoder.hpp"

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

Gesture as(Source source, Gesture gesture, int number, int position) noexcept {
  gesture.source = source;
  gesture.number = number;
  gesture.position = position;
  return gesture;
}

}  // namespace

MidiDecoder::MidiDecoder() : channels_(all_channels), waiting_(all_pairs), gestures_(all_pairs) {}

std::span<const Gesture> MidiDecoder::decode(const MidiMessage& message, double time_s) noexcept {
  gestures_.clear();
  if (message.data1 > 127 || message.data2 > 127 || message.port >= max_midi_ports) return {};
  const Gesture plain{.port = message.port,
                      .channel = static_cast<std::uint8_t>(message.channel()),
                      .number = message.data1,
                      .position = message.data2,
                      .time_s = time_s};
  const auto read = [&](Source source, int number, int position) {
    gestures_.push_back(as(source, plain, number, position));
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
  return gestures_;
}

void MidiDecoder::control_change(Channel& channel, Gesture gesture) noexcept {
  gestures_.push_back(gesture);
  const int number = gesture.number;
  if (number < 32) {
    high_byte(channel.pairs[number], as(Source::cc_pair, gesture, number, gesture.position));
  } else if (number < 64) {
    low_byte(channel.pairs[number - 32], gesture);
  }

  if (number >= cc::nrpn_low && number <= cc::rpn_high) {
    give_up(channel.entry);
    channel.nrpn_chosen = number <= cc::nrpn_high;
    if (number == cc::nrpn_high) channel.nrpn_high = gesture.position;
    if (number == cc::nrpn_low) channel.nrpn_low = gesture.position;
  } else if (channel.nrpn_chosen) {
    data_entry(channel, gesture);
  }
}

void MidiDecoder::data_entry(Channel& channel, Gesture gesture) noexcept {
  const int nrpn = 128 * channel.nrpn_high + channel.nrpn_low;
  Gesture& whole = channel.entry.whole;
  if (gesture.number == cc::data_high) {
    gestures_.push_back(as(Source::nrpn_coarse, gesture, nrpn, gesture.position));
    high_byte(channel.entry, as(Source::nrpn, gesture, nrpn, gesture.position));
  } else if (whole.number != nrpn || whole.position < 0) {
    return;
  } else if (gesture.number == cc::data_low) {
    low_byte(channel.entry, gesture);
  } else if (gesture.number == cc::increment || gesture.number == cc::decrement) {
    whole.position =
        std::clamp(whole.position + (gesture.number == cc::increment ? 1 : -1), 0, 16383);
    gestures_.push_back(as(Source::nrpn, gesture, nrpn, whole.position));
  }
}

// Alone it would be up to 127 steps out, so it is held back.
void MidiDecoder::high_byte(Pair& pair, Gesture gesture) noexcept {
  give_up(pair);
  gesture.position *= 128;
  pair.whole = gesture;
  pair.waiting = true;
  if (!std::exchange(pair.listed, true)) waiting_.push_back(&pair);
}

void MidiDecoder::low_byte(Pair& pair, const Gesture& gesture) noexcept {
  if (pair.whole.position < 0) return;
  pair.whole.position = pair.whole.position / 128 * 128 + gesture.position;
  pair.whole.time_s = gesture.time_s;
  pair.waiting = false;
  pair.has_low = true;
  gestures_.push_back(pair.whole);
}

void MidiDecoder::give_up(Pair& pair) noexcept {
  if (!std::exchange(pair.waiting, false)) return;
  // A sender that has no low bytes must still reach the top.
  if (!pair.has_low && pair.whole.position == 127 * 128) pair.whole.position = 16383;
  gestures_.push_back(pair.whole);
}

std::span<const Gesture> MidiDecoder::overdue(double time_s) noexcept {
  gestures_.clear();
  std::size_t kept = 0;
  for (Pair* pair : waiting_) {
    if (time_s - pair->whole.time_s >= patience_s) give_up(*pair);
    pair->listed = pair->waiting;
    if (pair->listed) waiting_[kept++] = pair;
  }
  waiting_.truncate(kept);
  return gestures_;
}

}  // namespace animac
