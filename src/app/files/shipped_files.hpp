#pragma once

#include "app/files/disk.hpp"
#include "app/files/model_process.hpp"
#include "load/resources/find_files.hpp"

namespace animac {

// Both store the pointer. The first gives argv[0], for systems that cannot report the executable's
// path. The second gives the installed library's rig folder as it was when the application was
// built.
void set_executable_name(const char* argv0) noexcept;
void set_library_rigs(const char* folder) noexcept;

// The first of these that has rigs: next to this executable; the installed library's folder, or
// else the source tree; next to an `animac` on the PATH.
std::filesystem::path shipped_folder();

// The first of these: animac-decode next to this plug-in or executable, or in the installation that
// has the rigs; `built`, unless an installed library is in use.
Decoder find_decoder(const std::filesystem::path& built = {});

std::vector<std::filesystem::path> shipped_maps();
std::vector<std::string> shipped_rigs();
std::vector<std::string> shipped_scripts();
std::vector<std::string> shipped_scopes();

}  // namespace animac
