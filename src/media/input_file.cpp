#include "media/input_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "core/base/text.hpp"
#include "media/output_guard.hpp"
#include "platform/files.hpp"

namespace animac {
namespace {

Error unreadable_input(const std::string& name) {
  const std::string cause = lower_case(std::generic_category().message(errno));
  return {{name}, fmt::format("cannot read it ({})", cause), "check its name and folder"};
}

std::size_t read_input(std::FILE* file, const std::string& name, std::span<char> buffer) {
  if (std::feof(file) != 0) return 0;
  const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file);
  if (std::ferror(file) != 0) throw unreadable_input(name);
  return count;
}

}  // namespace

ByteStream open_file(const std::filesystem::path& path, std::uintmax_t offset) {
  const std::string name = path.string();
  std::error_code unknown;
  if (is_directory(path, unknown)) throw Error({name}, "this is a folder", "name a file inside it");
  std::FILE* const opened = open_stream(path, "rb");
  if (opened == nullptr) throw unreadable_input(name);
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* stream) { std::fclose(stream); });
  note_input(path);
  if (offset > 0 && !seek_stream(opened, static_cast<std::int64_t>(offset)))
    throw unreadable_input(name);
  const std::uintmax_t size = file_size(path, unknown);
  return {name, unknown ? 0 : size,
          [file, name](std::span<char> buffer) { return read_input(file.get(), name, buffer); }};
}

ByteStream open_file_or_standard_input(const std::string& path) {
  if (path != "-") return open_file(path);
  note_input("/dev/stdin");
  const std::string name = "standard input";
  return {name, 0, [name](std::span<char> buffer) { return read_input(stdin, name, buffer); }};
}

}  // namespace animac
