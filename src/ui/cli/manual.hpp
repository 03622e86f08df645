#pragma once

#include <string>

#include "ui/cli/commands.hpp"

namespace animac {

// The page for `man`, in roff.
std::string manual_page(const Command::Description& program, const std::string& version);

}  // namespace animac
