#pragma once

#include <string>
#include <vector>

#include "ui/cli/commands.hpp"

namespace animac {

// For the shells' scripts in packaging/, which know nothing of the commands. `words` follow the
// program's name, and the last is still being typed. The first line given is "files" if a file's
// name would do, or else "words". Each other line is what that word might become, a tab and its
// help.
std::string complete(const Command::Description& program, std::vector<std::string> words);

}  // namespace animac
