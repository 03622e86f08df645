// Preloaded, this gives a pseudo-terminal the entry in /sys and the modem lines that libserialport
// looks for. It notes the rate that is set, on standard output.

#include <asm/ioctls.h>
#include <asm/termbits.h>
#include <dlfcn.h>
#include <sys/stat.h>
#include <sys/types.h>

#include <cstdio>
#include <string_view>

namespace {

bool is_faked(const char* path) {
  return std::string_view(path).starts_with("/sys/class/tty/pts/");
}

template <class Function>
Function* real(Function* /*fake*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
extern "C" {

int lstat(const char* path, struct stat* status) noexcept {
  return real(lstat, "lstat")(is_faked(path) ? "/proc/self" : path, status);
}

int __lxstat(int /*version*/, const char* path, struct stat* status) { return lstat(path, status); }

ssize_t readlink(const char* path, char* target, size_t size) {
  return real(readlink, "readlink")(is_faked(path) ? "/proc/self" : path, target, size);
}

int ioctl(int file, unsigned long request, void* data) {
  if (request == TIOCMGET) *static_cast<int*>(data) = 0;
  if (request == TIOCMGET || request == TIOCMBIS || request == TIOCMBIC) return 0;
  if (request == TCSETS2) dprintf(1, "baud %u\n", static_cast<termios2*>(data)->c_ispeed);
  return real(ioctl, "ioctl")(file, request, data);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
