#pragma once

#include <filesystem>
#include <vector>

namespace animac {

// Both give the files themselves, and never links to them.

// The running program's file. Empty if the system does not say.
std::filesystem::path executable_path();

// The files that a shell might run for this word: those on the PATH, unless it has a folder.
std::vector<std::filesystem::path> find_executables(const std::filesystem::path& word);

}  // namespace animac
