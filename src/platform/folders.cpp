#include "platform/folders.hpp"

#include <uv.h>

#include <array>

#include "platform/environment.hpp"

namespace animac {

namespace fs = std::filesystem;

fs::path config_folder() {
  fs::path base = environment_variable("XDG_CONFIG_HOME");
#ifdef _WIN32
  if (base.empty()) base = environment_variable("APPDATA");
#endif
  if (!base.empty()) return base / "animac";
  const fs::path home = environment_variable("HOME");
  return home.empty() ? home : home / ".config" / "animac";
}

fs::path home_folder() {
  std::array<char, 4096> name{};
  std::size_t size = name.size();
  return uv_os_homedir(name.data(), &size) == 0 ? name.data() : ".";
}

std::vector<std::string> drive_names() {
  std::vector<std::string> names;
#ifdef _WIN32
  const DWORD drives = GetLogicalDrives();
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    if ((drives >> (letter - 'A') & 1U) != 0) names.push_back({letter, ':'});
  }
#endif
  return names;
}

}  // namespace animac
