#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

// What to run for another animac just like this one.
std::filesystem::path restart_executable();

// [any] Starts this program afresh in the same process, with these arguments, and hands it a note.
// All other threads end where they are, and only the standard streams stay open. Returns only if
// it could not.
void restart(std::vector<std::string> arguments, std::string_view state);

// That note, once, if this is such a start. Call before any thread is started.
std::optional<std::string> take_restart_state();

}  // namespace animac
