#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace animac::test {

// A new, empty folder that is removed with all that it holds.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const noexcept { return path_; }
  std::string operator/(std::string_view name) const { return (path_ / name).string(); }

  // Makes a file, and any folders on the way. Gives its path.
  std::string write(std::string_view name, std::string_view bytes) const;
  // The names of its direct entries, sorted.
  std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);

}  // namespace animac::test
