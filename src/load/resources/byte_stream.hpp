#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace animac {

// A file that is open for reading.
struct ByteStream {
  std::string name;         // for messages
  std::uintmax_t size = 0;  // 0 for a pipe
  // Fills the buffer unless the file ends first, and returns the count. Throws Error.
  std::function<std::size_t(std::span<char>)> read;

  std::string take(std::size_t most) const {
    std::string bytes(most, '\0');
    bytes.resize(read(bytes));
    return bytes;
  }
};

}  // namespace animac
