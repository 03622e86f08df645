#pragma once

#include <memory>
#include <span>
#include <string>

#include "ui/cli/commands.hpp"

namespace animac {

// Fills in the options of the command that the line names, and gives that command. Gives null if
// the line asked only for help, the version, the manual page or completions, which it has printed.
// Throws UsageError.
Command* parse_command_line(int argc, const char* const* argv,
                            std::span<const std::unique_ptr<Command>> commands,
                            const std::string& version);

}  // namespace animac
