#pragma once

#include <cstdint>
#include <string>

namespace animac {

// The number's lowest `count` bytes, the most significant first.
inline std::string big_endian_bytes(std::uint64_t number, unsigned count) {
  std::string bytes;
  while (count-- > 0) bytes += static_cast<char>(number >> (8 * count));
  return bytes;
}

}  // namespace animac
