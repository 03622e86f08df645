#pragma once

#include <cstdio>

namespace animac {

bool is_terminal(std::FILE* stream);

// Readies standard output for large blocks of raw bytes: no buffer, and no changing of line ends.
void make_stdout_raw();

}  // namespace animac
