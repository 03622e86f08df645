#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

// The executable to run for another instance of this animac.
std::filesystem::path restart_executable();

// [any] Re-executes animac in the same process with these arguments, and passes it `state`. All
// other threads end abruptly, and only the standard streams stay open. Returns only on failure.
// On Windows the process ends, and `launch` starts another.
void restart(std::vector<std::string> arguments, std::string_view state);

// Returns that state, once, if this process was restarted. Call before starting any thread.
std::optional<std::string> take_restart_state();

}  // namespace animac
