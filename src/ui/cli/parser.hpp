#pragma once

#include <memory>
#include <span>
#include <string>

#include "ui/cli/commands.hpp"

namespace animac {

// Fills in the options of the command that the line names, and returns that command. Returns null
// after printing help, the version, the manual page or completions. Throws UsageError.
Command* parse_command_line(int argc, const char* const* argv,
                            std::span<const std::unique_ptr<Command>> commands,
                            const std::string& version);

}  // namespace animac
