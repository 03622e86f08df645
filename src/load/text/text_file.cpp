#include "load/text/text_file.hpp"

#include <fmt/format.h>

#include "core/base/diagnostic.hpp"

namespace animac {

std::string read_text_bytes(const ByteStream& file) {
  // Its size is no guide, because a pipe has none.
  std::string bytes;
  for (std::string block; !(block = file.take(16384)).empty();) {
    bytes += block;
    if (bytes.size() > max_text_bytes) {
      throw Error({file.name},
                  fmt::format("the file is over the limit of {} MB", max_text_bytes >> 20U),
                  "check that it is the one you meant");
    }
  }
  return bytes;
}

}  // namespace animac
