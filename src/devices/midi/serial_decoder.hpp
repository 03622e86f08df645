#pragma once

#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include "core/base/midi_message.hpp"

namespace animac {

// Decodes 14-bit control changes from a serial line. The line has no checksum, so all other
// messages are ignored: noise must not be able to stop the tape or change the rig.
class SerialDecoder {
 public:
  using Pair = std::array<MidiMessage, 2>;

  std::optional<Pair> take(std::uint8_t byte) noexcept {
    const bool follows_status = std::exchange(had_status_, byte >= 0x80);
    if (byte >= 0x80) {
      if (byte != status_ || count_ != 2) count_ = 0;  // a pair may repeat its status
      status_ = (byte & 0xf0) == midi::control_change ? byte : 0;
      return std::nullopt;
    }
    if (status_ == 0) return std::nullopt;
    if (follows_status && byte != data_[0] + 32) count_ = 0;
    data_.at(count_) = byte;
    count_ = (count_ + 1) % data_.size();
    if (count_ != 0) return std::nullopt;

    const auto [number, high, low_number, low] = data_;
    if (number >= 32 || low_number != number + 32)
      status_ = 0;  // out of sync until the next status
    if (status_ == 0 || !sensors_.at(32 * (status_ & 15U) + number).accepts(128 * high + low))
      return std::nullopt;
    return Pair{{{status_, number, high}, {status_, low_number, low}}};
  }

 private:
  // A large jump or a new sensor may be a corrupt byte, so it waits for the next value to confirm
  // it.
  struct Sensor {
    static constexpr int max_step = 2048;

    bool accepts(int value) noexcept {
      const int step = last < 0 ? 16384 : std::abs(value - last);
      const bool is_accepted =
          step < max_step || (unconfirmed >= 0 && std::abs(value - unconfirmed) < step);
      unconfirmed = is_accepted ? -1 : value;
      if (is_accepted) last = value;
      return is_accepted;
    }

    int last = -1;
    int unconfirmed = -1;
  };

  std::uint8_t status_ = 0;
  bool had_status_ = false;
  std::size_t count_ = 0;
  std::array<std::uint8_t, 4> data_{};
  std::array<Sensor, std::size_t{16} * 32> sensors_;
};

}  // namespace animac
