#include "platform/executables.hpp"

#include <cstdint>
#include <sstream>
#include <string>

#include "platform/environment.hpp"

#ifdef _WIN32
#include "platform/windows/system.hpp"
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

namespace animac {

std::filesystem::path executable_path() {
  [[maybe_unused]] std::error_code unknown;
#ifdef _WIN32
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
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
#ifdef _WIN32  // where `canonical` follows no links, and spoils a name on a network
    path.concat(ending);
    if (path.has_parent_path() && is_regular_file(path, missing)) found.push_back(path);
#else
    path = canonical(path.concat(ending), missing);
    if (is_regular_file(path, missing)) found.push_back(path);
#endif
  };
  if (word.has_parent_path()) {
    consider(word);
  } else {
#ifdef _WIN32
    consider(executable_path().parent_path() / word);  // where users put ffmpeg
#endif
    std::istringstream folders(environment_variable("PATH"));
    for (std::string folder; std::getline(folders, folder, separator);) consider(folder / word);
  }
  return found;
}

}  // namespace animac
