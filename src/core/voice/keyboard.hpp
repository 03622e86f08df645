#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/base/midi_message.hpp"

namespace animac {

// Which keys are held, by a finger or by the sustain pedal, and where the pitch wheel is.
class Keyboard {
 public:
  static constexpr int every_port = -1;

  struct Key {
    std::uint64_t serial = 0;  // counts presses, from 1
    int number = 0;
    float velocity = 0;
    int channel = 0;  // 0 if it did not come by MIDI
    int port = max_midi_ports;
    bool is_down = true;
    bool was_covered = false;  // by a later key, in mono
  };

  void receive(const MidiMessage& message) noexcept;
  // A key that belongs to no channel, and so passes any filter. A velocity of 0 releases it.
  void play(int number, float velocity) noexcept;
  // Lets go of a port's keys, pedal and wheel.
  void let_go(int port) noexcept;

  // Forgets the keys of other channels, and ignores their pedals and wheels. 0 is every channel.
  void listen_to(int channel) noexcept;
  void forget(std::uint64_t serial) noexcept;
  void forget_all() noexcept { count_ = 0; }

  // Oldest first.
  std::span<Key> keys() noexcept { return std::span(keys_).first(count_); }
  float wheel() const noexcept { return wheels_[(channel_ > 0 ? channel_ : last_bent_) - 1].at; }
  // Whether All Sound Off has come since the last call.
  bool take_sound_off() noexcept;

 private:
  static constexpr std::size_t channels = 16;

  struct Wheel {
    float at = 0;  // from -1 to 1
    int port = 0;
  };

  void strike(Key key) noexcept;
  void control_change(const MidiMessage& message) noexcept;
  bool is_pedal_down() const noexcept;
  void forget_if(const auto& is_gone) noexcept;

  std::array<Key, 64> keys_;
  std::size_t count_ = 0;
  std::uint64_t presses_ = 0;
  int channel_ = 0;
  std::array<unsigned, channels> pedals_{};  // a bit for each port
  std::array<Wheel, channels> wheels_;
  int last_bent_ = 1;
  unsigned sound_off_ = 0;  // a bit for each channel
};

}  // namespace animac
