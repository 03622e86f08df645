#include "devices/sound/sample_encoding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace animac {
namespace {

constexpr double word_scale = 2147483648.0;

// Rounded, with no dither: a scope would show that as a thicker line.
std::uint32_t word_of(float sample, SampleEncoding encoding) noexcept {
  if (encoding.is_float) return std::bit_cast<std::uint32_t>(sample);
  const auto scale = static_cast<double>(1U << (encoding.bits - 1));
  const double steps = std::min(std::floor(sample * scale + 0.5), scale - 1);
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(steps)) << (32 - encoding.bits);
}

}  // namespace

void CardFrames::write(std::span<const float> samples, int used,
                       unsigned char* card) const noexcept {
  for (std::size_t first = 0; first < samples.size(); first += used) {
    for (int channel = 0; channel < channels; ++channel) {
      const std::uint32_t word = channel < used ? word_of(samples[first + channel], encoding) : 0;
      for (int byte = 4 - encoding.bytes; byte < 4; ++byte)
        *card++ = static_cast<unsigned char>(word >> (8 * byte));
    }
  }
}

void CardFrames::read(const unsigned char* card, int used,
                      std::span<float> samples) const noexcept {
  for (std::size_t first = 0; first < samples.size(); first += used) {
    for (int channel = 0; channel < channels; ++channel) {
      std::uint32_t word = 0;
      for (int byte = 4 - encoding.bytes; byte < 4; ++byte)
        word |= std::uint32_t{*card++} << (8 * byte);
      if (channel >= used) continue;
      samples[first + channel] =
          encoding.is_float ? std::bit_cast<float>(word)
                            : static_cast<float>(static_cast<std::int32_t>(word) / word_scale);
    }
  }
}

}  // namespace animac
