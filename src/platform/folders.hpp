#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace animac {

// Where the user's settings live: $XDG_CONFIG_HOME/animac or ~/.config/animac, and on Windows
// %APPDATA%\animac. It may not exist yet. Empty if the user has no home.
std::filesystem::path config_folder();

// The user's own folder, or the current one if they have none.
std::filesystem::path home_folder();

// Such as "C:", on Windows. It reads no disk. Elsewhere there are none.
std::vector<std::string> drive_names();

}  // namespace animac
