#pragma once

#include "load/resources/memory_resources.hpp"
#include "support/temp_dir.hpp"

namespace animac::test {

// The shipped files, and all that any `MemoryFolder` has been given.
inline MemoryResources& memory_files() {
  static MemoryResources resources([] {
    const std::filesystem::path rigs = ANIMAC_SOURCE_DIR "/rigs";
    FileTexts files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(rigs)) {
      if (entry.is_regular_file())
        files[("/shipped" / entry.path().lexically_relative(rigs)).string()] = read_file(entry);
    }
    return files;
  }());
  return resources;
}

// A new folder of `memory_files`, used as a `TempDir` is.
class MemoryFolder {
 public:
  std::string operator/(const std::string& name) const { return path_ + name; }
  std::string write(const std::string& name, std::string bytes) const {
    memory_files().set(*this / name, std::move(bytes));
    return *this / name;
  }

 private:
  static inline int made = 0;
  std::string path_ = '/' + std::to_string(++made) + '/';
};

}  // namespace animac::test
