#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace animac {

// Says how the program was started, so that the rigs beside or above it can be found.
void set_program_name(const std::string& argv0);

// A bare name that is no file, like "dancer", leads to the shipped file of that name, or throws an
// Error that lists them. Anything else is a path already.
std::filesystem::path find_rig(const std::string& name);
std::filesystem::path find_scope(const std::string& name);
std::filesystem::path find_map(const std::string& name);
std::filesystem::path find_script(const std::string& name);
std::filesystem::path find_any(const std::string& name);

std::filesystem::path shipped_folder();
std::vector<std::filesystem::path> shipped_maps();
std::vector<std::string> shipped_rigs();
std::vector<std::string> shipped_scopes();
bool is_shipped(const std::filesystem::path& path);

}  // namespace animac
