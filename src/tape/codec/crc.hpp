#pragma once

#include <string_view>

namespace animac {

// CRC-16/CCITT-FALSE, a bit at a time.
struct TapeCrc {
  unsigned value = 0xffff;

  constexpr void add(bool bit) noexcept {
    const bool carry = ((value >> 15U) != 0) != bit;
    value = ((value << 1U) & 0xffffU) ^ (carry ? 0x1021U : 0);
  }

  // Most significant bit first.
  constexpr void add_bits(unsigned number, unsigned count) noexcept {
    while (count-- > 0) add(((number >> count) & 1U) != 0);
  }

  // With a zero byte after it.
  constexpr void add_name(std::string_view name) noexcept {
    for (const char c : name) add_bits(static_cast<unsigned char>(c), 8);
    add_bits(0, 8);
  }
};

}  // namespace animac
