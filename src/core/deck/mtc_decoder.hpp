#pragma once

#include <array>
#include <optional>

namespace animac {

// Assembles MIDI time code from its quarter frames.
class MtcDecoder {
 public:
  // Returns the time in seconds when the eighth piece arrives. Running code is corrected for the
  // time that the pieces took.
  std::optional<double> receive(int data, bool running) noexcept;

 private:
  std::array<int, 8> nibbles_{};
  int expected_ = 0;
};

}  // namespace animac
