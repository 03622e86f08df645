#include "platform/folders.hpp"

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

}  // namespace animac
