#pragma once

#include <optional>

namespace animac {

// Call first in the program's `main`. It does nothing but on Windows, where it:
// - makes the arguments UTF-8, and the standard streams binary;
// - runs `live_command` with no console, if the program was double-clicked or given a file to open;
// - runs that command in a child, so that it can `restart` while the shell still waits. It then
//   returns the child's status, and `main` has no more to do.
std::optional<int> launch(int& argc, char**& argv, const char* live_command);

}  // namespace animac
