#include "platform/executables.hpp"

#include <cstdint>
#include <sstream>
#include <string>

#include "platform/environment.hpp"

#ifdef _WIN32
#include "platform/windows/system.hpp"
#else
#include <dlfcn.h>
#endif
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace animac {
namespace {

constexpr char module_marker = 0;  // an address in this module

#ifdef _WIN32
HMODULE this_module(DWORD how) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | how,
                     reinterpret_cast<const wchar_t*>(&module_marker), &module);
  return module;
}

std::filesystem::path file_of_module(HMODULE module) {
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
  return path;
}
#endif

}  // namespace

#ifdef _WIN32

std::filesystem::path executable_path() { return file_of_module(nullptr); }

std::filesystem::path module_path() {
  return file_of_module(this_module(GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT));
}

void keep_module_loaded() noexcept { this_module(GET_MODULE_HANDLE_EX_FLAG_PIN); }

#else

std::filesystem::path executable_path() {
  std::error_code unknown;
#ifdef __APPLE__
  std::uint32_t size = 0;
  _NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.c_str(), unknown);
#else
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
#endif
}

std::filesystem::path module_path() {
  Dl_info info{};
  const std::filesystem::path path = dladdr(&module_marker, &info) != 0 ? info.dli_fname : "";
  std::error_code unknown;
  // For an executable, the loader has only the word that started it.
  return path.has_parent_path() ? canonical(path, unknown) : executable_path();
}

void keep_module_loaded() noexcept {}

#endif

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
    consider(module_path().parent_path() / word);  // where users put ffmpeg
#endif
    std::istringstream folders(environment_variable("PATH"));
    for (std::string folder; std::getline(folders, folder, separator);) consider(folder / word);
  }
  return found;
}

}  // namespace animac
