#pragma once

#include <string>

#include "ui/cli/commands.hpp"

namespace animac {

// The whole of docs/reference.md.
std::string reference_page(const Command::Description& program);

// Two of its sections, in Markdown.
std::string values_reference();
std::string limits_reference();

}  // namespace animac
