#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/base/midi_message.hpp"
#include "core/control/control_input.hpp"

namespace animac {

// Decodes each channel message in every possible way, and leaves the choice to the controls. So CC
// 1 and CC 33 are always both two 7-bit knobs and one 14-bit knob.
class MidiDecoder {
 public:
  // One byte of a 14-bit value waits this long for the other, which senders may leave out.
  static constexpr double pair_timeout_s = 0.05;

  MidiDecoder();

  // These are valid until the next call.
  std::span<const ControlInput> decode(const MidiMessage& message, double time_s) noexcept;
  std::span<const ControlInput> flush_expired(double time_s) noexcept;
  // For a message that `is_reset`: the inputs that let go of what its channel holds.
  std::span<const ControlInput> release(const MidiMessage& message, double time_s) noexcept;

  // True for All Sound Off, Reset All Controllers and All Notes Off.
  static bool is_reset(const MidiMessage& message) noexcept;

  bool waiting() const noexcept { return !waiting_.empty(); }

 private:
  enum class Byte : std::uint8_t { none, high, low };

  // The two bytes of a 14-bit value.
  struct Pair {
    ControlInput whole{.position = -1};  // once there has been a high byte; timed by the last byte
    int low = -1;                        // the last low byte
    Byte last = Byte::none;
    bool waiting = false;  // the last byte is held back
    bool listed = false;
    bool low_first = false;
  };

  struct Channel {
    std::array<Pair, 32> pairs;
    Pair entry;  // of the chosen NRPN
    int nrpn_high = 0;
    int nrpn_low = 0;
    bool nrpn_chosen = false;
    std::bitset<128> notes, pressed_keys;  // those that are away from rest
    bool pressed = false;
    bool bent = false;
  };

  void control_change(Channel& channel, ControlInput input) noexcept;
  void data_entry(Channel& channel, ControlInput input) noexcept;
  void high_byte(Pair& pair, ControlInput input) noexcept;
  void low_byte(Pair& pair, const ControlInput& input) noexcept;
  void hold(Pair& pair) noexcept;
  void flush_pair(Pair& pair) noexcept;

  std::vector<Channel> channels_;  // of every port
  BoundedVector<Pair*> waiting_;
  BoundedVector<ControlInput> inputs_;
};

}  // namespace animac
