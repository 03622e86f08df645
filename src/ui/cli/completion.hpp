#pragma once

#include <string>
#include <vector>

#include "ui/cli/commands.hpp"

namespace animac {

// For the shell scripts in packaging/, which know nothing of the commands. `words` are the
// arguments after "animac", and the last is still being typed. The first line returned is "files"
// if a file name is acceptable, or else "words". Each other line is a candidate, a tab and its
// help.
std::string complete(const Command::Description& program, std::vector<std::string> words);

}  // namespace animac
