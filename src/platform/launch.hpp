#pragma once

#include <optional>

namespace animac {

// Linux's menu entry starts the program with this flag, which a file to play may follow.
inline constexpr const char* desktop_flag = "--desktop";

// Call first in `main`. On Windows it makes the arguments UTF-8 and the standard streams binary.
// Elsewhere it raises the limit on open files.
void set_up_process(int& argc, char**& argv);

// Call next, in the program. If the Finder or Explorer started it, the arguments become those of
// `desktop_flag`. On Windows that and `live_command` run in a child, so that they can `restart`.
// This then returns the child's status, and `main` has no more to do.
std::optional<int> launch(int& argc, char**& argv, const char* live_command);

// What to exit with once a dialog has shown a failure, so that `launch` does not show it again.
int shown_failure_status() noexcept;

}  // namespace animac
