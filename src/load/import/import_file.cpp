#include "load/import/import_file.hpp"

#include <fmt/core.h>

#include <fstream>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"

namespace animac {

std::string read_file_head(const std::filesystem::path& path, std::size_t count) {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return {};
  std::ifstream file(path, std::ios::binary);
  std::string bytes(count, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(count));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  return bytes;
}

std::string read_import_file(const std::filesystem::path& path, std::size_t most_megabytes) {
  const SourceLocation place{path.string()};
  std::error_code error;
  const std::filesystem::file_status kind = status(path, error);
  if (error) {
    throw Error(place, fmt::format("cannot read it ({})", lower_case(error.message())),
                "check its name and folder");
  }
  if (is_directory(kind)) throw Error(place, "this is a folder", "name a file inside it");
  if (!is_regular_file(kind)) {
    throw Error(place, "this is a pipe or a device", "name an ordinary file");
  }
  const std::uintmax_t size = file_size(path, error);
  if (size == 0) throw Error(place, "the file is empty", "save it again");
  if (!error && size > most_megabytes << 20U) {
    throw Error(place, fmt::format("the file is over the limit of {} MB", most_megabytes),
                "save a smaller one");
  }
  std::string bytes = read_file_head(path, error ? 0 : static_cast<std::size_t>(size));
  if (bytes.empty()) throw Error(place, "cannot read it", "check its permissions");
  return bytes;
}

}  // namespace animac
