#pragma once

#include <filesystem>
#include <vector>

namespace animac {

// Both resolve symlinks.

// The running executable. Empty if the system does not say.
std::filesystem::path executable_path();

// The files that a shell might run for this command: those on the PATH, unless it includes a
// folder.
std::vector<std::filesystem::path> find_executables(const std::filesystem::path& word);

}  // namespace animac
