#include "load/text/text_file.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "core/base/diagnostic.hpp"
#include "core/base/text.hpp"
#include "media/output_guard.hpp"

namespace animac {

std::string read_text_bytes(const std::filesystem::path& path) {
  const SourceLocation place{path.string()};
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw Error(place, "this is a folder", "name a file inside it");
  }
  const auto unreadable = [&] {
    const std::string cause = lower_case(std::generic_category().message(errno));
    return Error(place, fmt::format("cannot read it ({})", cause), "check its name and folder");
  };
  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(place.file.c_str(), "rb"));
  if (!file) throw unreadable();
  note_input(path);

  // The size is not asked for first, because a pipe has none.
  std::string bytes;
  std::array<char, 16384> block{};
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw unreadable();
    if (bytes.size() > max_text_bytes) {
      throw Error(place, fmt::format("the file is over the limit of {} MB", max_text_bytes >> 20U),
                  "check that it is the one you meant");
    }
  }
  return bytes;
}

}  // namespace animac
