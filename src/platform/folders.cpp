#include "platform/folders.hpp"

#include <uv.h>

#include <array>
#include <cstdlib>

namespace animac {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? fs::path() : fs::path(value);
}

}  // namespace

fs::path config_folder() {
  fs::path base = from_environment("XDG_CONFIG_HOME");
#ifdef _WIN32
  if (base.empty()) base = from_environment("APPDATA");
#endif
  if (!base.empty()) return base / "animac";
  const fs::path home = from_environment("HOME");
  return home.empty() ? home : home / ".config" / "animac";
}

fs::path home_folder() {
  std::array<char, 4096> name{};
  std::size_t size = name.size();
  return uv_os_homedir(name.data(), &size) == 0 ? name.data() : ".";
}

}  // namespace animac
