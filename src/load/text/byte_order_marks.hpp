#pragma once

#include "load/text/text_decoder.hpp"

namespace animac {

// How many bytes at the start of UTF-8 text are byte order marks.
constexpr std::size_t byte_order_marks_size(std::string_view text) noexcept {
  std::size_t size = 0;
  while (text.substr(size).starts_with(byte_order_mark)) size += byte_order_mark.size();
  return size;
}

}  // namespace animac
