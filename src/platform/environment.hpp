#pragma once

#include <string>

namespace animac {

// In UTF-8, which getenv does not give on Windows. Empty if it is not set.
std::string environment_variable(const char* name);

}  // namespace animac
