#include "core/deck/mtc_decoder.hpp"

namespace animac {

std::optional<double> MtcDecoder::receive(int data, bool running) noexcept {
  const int piece = data / 16 % 8;
  expected_ = piece == expected_ || piece == 0 ? piece + 1 : 0;
  nibbles_[piece] = data % 16;
  if (expected_ < 8) return std::nullopt;

  const int frames = nibbles_[0] + 16 * (nibbles_[1] % 2);
  const int seconds = nibbles_[2] + 16 * (nibbles_[3] % 4);
  const int hours = nibbles_[6] + 16 * (nibbles_[7] % 2);
  const int minutes = nibbles_[4] + 16 * (nibbles_[5] % 4) + 60 * hours;
  const int kind = nibbles_[7] / 2 % 4;
  const int rate = std::array{24, 25, 30, 30}[kind];
  const double count = (60 * minutes + seconds) * rate + frames + (running ? 1.75 : 0);
  if (kind != 2) return count / rate;
  const int dropped = 2 * (minutes - minutes / 10);  // two numbers a minute, except every tenth
  return (count - dropped) * 1.001 / rate;
}

}  // namespace animac
