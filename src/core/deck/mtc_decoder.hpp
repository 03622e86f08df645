#pragma once

#include <array>
#include <optional>

namespace animac {

// Puts MIDI time code together from its quarter frames.
class MtcDecoder {
 public:
  // The seconds that eight pieces spell, as the last comes. Running code has gone on meanwhile.
  std::optional<double> receive(int data, bool running) noexcept;

 private:
  std::array<int, 8> nibbles_{};
  int expected_ = 0;
};

}  // namespace animac
