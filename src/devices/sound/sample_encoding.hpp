#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace animac {

// How a card wants a sample: little-endian, with the bits that count at the top.
struct SampleEncoding {
  int bytes = 4;
  int bits = 32;
  bool is_float = false;
};

inline constexpr std::array<SampleEncoding, 5> encodings_best_first{
    {{4, 32, true}, {4, 32}, {4, 24}, {3, 24}, {2, 16}}};

// A card's interleaved frames, which may have more channels than are wanted.
struct CardFrames {
  SampleEncoding encoding;
  int channels = 0;

  // [audio] `samples` has `used` channels, and lies within ±1. The card's others get silence.
  void write(std::span<const float> samples, int used, unsigned char* card) const noexcept;
  void read(const unsigned char* card, int used, std::span<float> samples) const noexcept;
};

}  // namespace animac
