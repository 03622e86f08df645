#pragma once

#include <array>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/base/midi_message.hpp"
#include "core/control/control_input.hpp"

namespace animac {

// Decodes each channel message in every possible way, and leaves the choice to the controls. So CC
// 1 and CC 33 are always both two 7-bit knobs and one 14-bit knob.
class MidiDecoder {
 public:
  // A high byte waits this long for its low byte, which senders may leave out.
  static constexpr double low_byte_timeout_s = 0.05;

  MidiDecoder();

  // These are valid until the next call.
  std::span<const ControlInput> decode(const MidiMessage& message, double time_s) noexcept;
  std::span<const ControlInput> flush_expired(double time_s) noexcept;

  bool waiting() const noexcept { return !waiting_.empty(); }

 private:
  // The two bytes of a 14-bit value.
  struct Pair {
    ControlInput whole{.position = -1};  // as of the last high byte, if there has been one
    bool waiting = false;
    bool listed = false;
    bool has_low = false;
  };

  struct Channel {
    std::array<Pair, 32> pairs;
    Pair entry;  // of the chosen NRPN
    int nrpn_high = 0;
    int nrpn_low = 0;
    bool nrpn_chosen = false;
  };

  void control_change(Channel& channel, ControlInput input) noexcept;
  void data_entry(Channel& channel, ControlInput input) noexcept;
  void high_byte(Pair& pair, ControlInput input) noexcept;
  void low_byte(Pair& pair, const ControlInput& input) noexcept;
  void flush_pair(Pair& pair) noexcept;

  std::vector<Channel> channels_;  // of every port
  BoundedVector<Pair*> waiting_;
  BoundedVector<ControlInput> inputs_;
};

}  // namespace animac
