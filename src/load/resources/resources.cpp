#include "load/resources/resources.hpp"

#include <fmt/format.h>

#include "core/base/text.hpp"

namespace animac {

std::string FileInfo::stamp() const { return fmt::format("{} {} {}", bytes, revision, real_path); }

std::uint32_t Resources::hash(const Path& path) {
  constexpr std::size_t end_bytes = std::size_t{1} << 20U;
  const std::uintmax_t bytes = info(path).bytes;
  if (bytes <= 2 * end_bytes) return hash_of(open(path, 0).take(bytes));
  return hash_of(open(path, 0).take(end_bytes) + open(path, bytes - end_bytes).take(end_bytes) +
                 std::to_string(bytes));
}

}  // namespace animac
