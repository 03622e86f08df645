#include "load/import/import_file.hpp"

#include <fmt/format.h>

#include "core/base/diagnostic.hpp"

namespace animac {

std::string read_file_head(Resources& resources, const std::filesystem::path& path,
                           std::size_t count) {
  try {
    return resources.is_file(path) ? resources.open(path, 0).take(count) : "";
  } catch (const Error&) {
    return "";
  }
}

std::string read_import_file(Resources& resources, const std::filesystem::path& path,
                             std::size_t most_megabytes) {
  using Type = FileInfo::Type;
  const SourceLocation place{path.string()};
  const FileInfo file = resources.info(path);
  if (file.type == Type::missing)
    throw Error(place, fmt::format("cannot read it ({})", file.error), "check its name and folder");
  if (file.type == Type::folder) throw Error(place, "this is a folder", "name a file inside it");
  if (file.type != Type::file)
    throw Error(place, "this is a pipe or a device", "name an ordinary file");
  if (file.bytes == 0) throw Error(place, "the file is empty", "save it again");
  if (file.bytes > most_megabytes << 20U) {
    throw Error(place, fmt::format("the file is over the limit of {} MB", most_megabytes),
                "save a smaller one");
  }
  return resources.open(path, 0).take(static_cast<std::size_t>(file.bytes));
}

}  // namespace animac
