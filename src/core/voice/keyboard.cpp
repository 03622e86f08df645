#include "core/voice/keyboard.hpp"

#include <algorithm>
#include <utility>

namespace animac {
namespace {

constexpr int sustain_cc = 64;
constexpr int all_sound_off_cc = 120;
constexpr int reset_controllers_cc = 121;
constexpr int all_notes_off_cc = 123;

constexpr unsigned bit_at(int place) noexcept { return 1U << static_cast<unsigned>(place); }

}  // namespace

void Keyboard::forget_if(const auto& is_gone) noexcept {
  const bool sustains = is_pedal_down();
  count_ -= std::ranges::remove_if(keys(), [&](const Key& key) {
              return is_gone(key) || !(key.is_down || sustains);
            }).size();
}

void Keyboard::receive(const MidiMessage& message) noexcept {
  if (message.data1 > 127 || message.data2 > 127 || message.port >= max_midi_ports) return;
  const int kind = message.kind();
  if (kind == midi::note_on || kind == midi::note_off) {
    strike({.number = message.data1,
            .velocity = kind == midi::note_on ? static_cast<float>(message.data2) / 127 : 0,
            .channel = message.channel(),
            .port = message.port});
  } else if (kind == midi::bend) {
    const auto steps = static_cast<float>(128 * message.data2 + message.data1 - 8192);
    last_bent_ = message.channel();
    wheels_[last_bent_ - 1] = {steps / (steps < 0 ? 8192.0F : 8191.0F), message.port};
  } else if (kind == midi::control_change) {
    control_change(message);
  }
}

void Keyboard::play(int number, float velocity) noexcept {
  if (number < 0 || number > 127) return;
  strike({.number = number, .velocity = velocity > 0 ? std::clamp(velocity, 1.0F / 127, 1.0F) : 0});
}

void Keyboard::strike(Key key) noexcept {
  const auto is_same = [&](const Key& other) {
    return other.number == key.number && other.channel == key.channel && other.port == key.port;
  };
  for (Key& other : keys()) other.is_down &= !is_same(other);
  forget_if([&](const Key& other) { return key.velocity > 0 && is_same(other); });
  if (key.velocity == 0) return;
  if (count_ == keys_.size()) forget(keys_.front().serial);
  key.serial = ++presses_;
  keys_[count_++] = key;
}

// All Notes Off is a panic button, so it overrules the pedal.
void Keyboard::control_change(const MidiMessage& message) noexcept {
  const int number = message.data1;
  const int channel = message.channel();
  unsigned& pedals = pedals_[channel - 1];
  if (number == sustain_cc || number == reset_controllers_cc) pedals &= ~bit_at(message.port);
  if (number == sustain_cc && message.data2 >= 64) pedals |= bit_at(message.port);
  if (number == reset_controllers_cc) wheels_[channel - 1] = {};
  if (number == all_sound_off_cc) sound_off_ |= bit_at(channel);
  const bool ends_notes = number == all_sound_off_cc || number == all_notes_off_cc;
  forget_if([&](const Key& key) { return ends_notes && key.channel == channel; });
}

void Keyboard::let_go(int port) noexcept {
  for (unsigned& pedals : pedals_) pedals &= port == every_port ? 0 : ~bit_at(port);
  for (Wheel& wheel : wheels_) {
    if (port == every_port || wheel.port == port) wheel = {};
  }
  forget_if([&](const Key& key) { return port == every_port || key.port == port; });
}

void Keyboard::listen_to(int channel) noexcept {
  channel_ = channel;
  forget_if(
      [&](const Key& key) { return channel > 0 && key.channel > 0 && key.channel != channel; });
}

void Keyboard::forget(std::uint64_t serial) noexcept {
  forget_if([&](const Key& key) { return key.serial == serial; });
}

bool Keyboard::take_sound_off() noexcept {
  return (std::exchange(sound_off_, 0) & (channel_ > 0 ? bit_at(channel_) : ~0U)) != 0;
}

bool Keyboard::is_pedal_down() const noexcept {
  if (channel_ > 0) return pedals_[channel_ - 1] != 0;
  return std::ranges::any_of(pedals_, [](unsigned pedals) { return pedals != 0; });
}

}  // namespace animac
