#include "platform/standard_streams.hpp"

#include <fcntl.h>

#ifdef _WIN32
#include <io.h>

#include "platform/windows/system.hpp"
#else
#include <unistd.h>
#endif

namespace animac {

bool is_terminal(std::FILE* stream) {
#ifdef _WIN32
  DWORD mode = 0;  // _isatty takes NUL for a terminal
  return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &mode) != 0;
#else
  return isatty(fileno(stream)) != 0;
#endif
}

void make_stdout_raw() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
#ifdef _WIN32
  _setmode(_fileno(stdout), _O_BINARY);
#endif
#ifdef F_SETPIPE_SZ
  // A pipe's usual 64 kB would make the two ends take turns within every block.
  fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
#endif
}

}  // namespace animac
