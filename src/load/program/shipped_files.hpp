#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace animac {

// Both keep the pointer. The first says how the program was started, for a system that does not.
// The second says where an installed library's rigs were when this program was built with it.
void set_executable_name(const char* argv0) noexcept;
void set_library_rigs(const char* folder) noexcept;

// A bare name that is no file, like "dancer", leads to the shipped file of that name, or throws an
// Error that lists them. Anything else is a path already.
std::filesystem::path find_rig(const std::string& name);
// One profile, or a card's and a display's if their names are joined by a plus.
std::vector<std::filesystem::path> find_scopes(const std::string& name);
std::filesystem::path find_map(const std::string& name);
std::filesystem::path find_script(const std::string& name);
std::filesystem::path find_any(const std::string& name);

// The first that has rigs: by this program, with the installed library or else in the source tree,
// and by an `animac` on the PATH.
std::filesystem::path shipped_folder();

std::vector<std::filesystem::path> shipped_maps();
std::vector<std::string> shipped_rigs();
std::vector<std::string> shipped_scripts();
std::vector<std::string> shipped_scopes();
bool is_shipped(const std::filesystem::path& path);

}  // namespace animac
