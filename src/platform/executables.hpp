#pragma once

#include <filesystem>
#include <vector>

namespace animac {

// These resolve symlinks, except on Windows.

// The running executable. Empty if the system does not say.
std::filesystem::path executable_path();

// The plug-in or shared library that this code is part of, or else the executable.
std::filesystem::path module_path();

// libuv leaves callbacks with Windows, so a plug-in must outlast its host's FreeLibrary. Elsewhere
// the linker sees to that.
void keep_module_loaded() noexcept;

// The files that a shell might run for this command: those on the PATH, unless it includes a
// folder.
std::vector<std::filesystem::path> find_executables(const std::filesystem::path& word);

}  // namespace animac
