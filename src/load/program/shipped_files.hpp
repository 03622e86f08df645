#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace animac {

// Both store the pointer. The first gives argv[0], for systems that cannot report the executable's
// path. The second gives the installed library's rig folder as it was when the application was
// built.
void set_executable_name(const char* argv0) noexcept;
void set_library_rigs(const char* folder) noexcept;

// A bare name that is not a file, like "dancer", resolves to the shipped file of that name, or
// throws an Error that lists them. Anything else is taken as a path.
std::filesystem::path find_rig(const std::string& name);
// One profile, or a card's and a display's if their names are joined by a plus.
std::vector<std::filesystem::path> find_scopes(const std::string& name);
std::filesystem::path find_map(const std::string& name);
std::filesystem::path find_script(const std::string& name);
std::filesystem::path find_any(const std::string& name);

// The first of these that has rigs: next to this executable; the installed library's folder, or
// else the source tree; next to an `animac` on the PATH.
std::filesystem::path shipped_folder();

std::vector<std::filesystem::path> shipped_maps();
std::vector<std::string> shipped_rigs();
std::vector<std::string> shipped_scripts();
std::vector<std::string> shipped_scopes();
bool is_shipped(const std::filesystem::path& path);

}  // namespace animac
