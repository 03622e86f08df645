#include "platform/executables.hpp"

#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>

#ifdef _WIN32
#define NOMINMAX
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

namespace animac {

std::filesystem::path executable_path() {
  std::error_code unknown;
#ifdef _WIN32
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return std::filesystem::canonical(path, unknown);
#elif defined(__APPLE__)
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.c_str(), unknown);
#else
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
#endif
}

std::vector<std::filesystem::path> find_executables(const std::filesystem::path& word) {
#ifdef _WIN32
  constexpr char separator = ';';
  const char* ending = word.has_extension() ? "" : ".exe";
#else
  constexpr char separator = ':';
  const char* ending = "";
#endif
  std::vector<std::filesystem::path> found;
  const auto consider = [&](std::filesystem::path path) {
    std::error_code missing;
    path = canonical(path.concat(ending), missing);
    if (is_regular_file(path, missing)) found.push_back(path);
  };
  if (word.has_parent_path()) {
    consider(word);
  } else if (const char* list = std::getenv("PATH")) {
    std::istringstream folders(list);
    for (std::string folder; std::getline(folders, folder, separator);) consider(folder / word);
  }
  return found;
}

}  // namespace animac
