#pragma once

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/diagnostic.hpp"

namespace animac {

// Reads one part of a MIDI file, and throws instead of running past its end.
class MidiByteReader {
 public:
  MidiByteReader(std::string_view bytes, std::string_view file, std::size_t offset = 0)
      : rest_(bytes), file_(file), offset_(offset) {}

  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }

  // Consumes `count` bytes and returns a reader for just those.
  MidiByteReader take(std::size_t count, std::string_view name = "event") {
    need(count);
    MidiByteReader part = *this;
    part.rest_ = rest_.substr(0, count);
    part.name_ = name;
    rest_.remove_prefix(count);
    offset_ += count;
    return part;
  }

  std::uint8_t peek() const {
    need(1);
    return static_cast<std::uint8_t>(rest_.front());
  }

  std::uint8_t byte() { return take(1).peek(); }

  std::uint32_t number(int bytes, std::endian order = std::endian::big) {
    std::uint32_t value = 0;
    for (int i = 0; i < bytes; ++i) {
      value |= std::uint32_t{byte()} << 8 * (order == std::endian::big ? bytes - 1 - i : i);
    }
    return value;
  }

  // A variable-length quantity: seven bits per byte, with the top bit set if more follow.
  std::uint32_t variable_length() {
    const MidiByteReader start = *this;
    std::uint32_t value = 0;
    for (int i = 0; i < 4; ++i) {
      const std::uint8_t next = byte();
      value = value << 7U | (next & 0x7fU);
      if (next < 0x80) return value;
    }
    start.fail("a time or length runs on past four bytes");
  }

  [[noreturn]] void fail(std::string_view what,
                         std::string remedy = "copy or export the file again") const {
    throw Error({std::string(file_)}, fmt::format("at byte {} {}", offset_, what),
                std::move(remedy));
  }

 private:
  void need(std::size_t count) const {
    if (count <= rest_.size()) return;
    MidiByteReader end = *this;
    end.offset_ += rest_.size();
    end.fail(fmt::format("the {} is cut short", name_));
  }

  std::string_view rest_;
  std::string_view file_;
  std::string_view name_ = "file";
  std::size_t offset_;
};

}  // namespace animac
