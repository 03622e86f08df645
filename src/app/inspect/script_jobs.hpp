#pragma once

#include <functional>

#include "app/files/check_result.hpp"
#include "load/program/loaded_script.hpp"

// Uses of a solved script other than playing it. Each throws Error.
namespace animac {

inline constexpr double max_pov_frames = 1e6;

// component,x,y,z
std::string script_csv(const adl::Script& script, double time_s);

// Writes a file for each frame of each povscene, all or none. With no `seconds`, until the script
// ends.
void write_pov_frames(const LoadedScript& loaded_script, const std::filesystem::path& folder,
                      bool overwrite, double fps, std::optional<double> seconds,
                      const std::function<void(double)>& progress);

CheckResult check_script(const std::filesystem::path& path);

}  // namespace animac
