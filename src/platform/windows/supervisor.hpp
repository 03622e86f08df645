#pragma once

#include <cstdio>
#include <string>
#include <vector>

// Windows has no exec. So what may `restart` runs in a child, and its parent starts it again.
namespace animac {

bool is_supervised();

// Runs this program with these arguments until it ends without a restart, and gives its status. It
// shares this process's streams. But if there is an `error_log`, it has no console and no other
// stream. Throws system_error.
int supervise(std::vector<std::string> arguments, std::FILE* error_log);

// From its start, whatever another process has done to it.
std::string contents_of(int descriptor);

}  // namespace animac
