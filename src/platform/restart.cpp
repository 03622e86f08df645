#include "platform/restart.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "platform/executables.hpp"

extern "C" char** environ;  // not every system's headers declare it

namespace animac {
namespace {

constexpr const char* state_variable = "ANIMAC_RESTART_NOTE";  // holds the state's descriptor

// In memory where possible, so that it works on a full disk.
std::FILE* anonymous_file() {
#ifdef MFD_CLOEXEC
  if (const int memory = memfd_create("animac", 0); memory >= 0) return fdopen(memory, "w+b");
#endif
  return std::tmpfile();
}

std::vector<char*> pointers_to(std::vector<std::string>& args) {
  std::vector<char*> pointers(args.size() + 1);
  std::ranges::transform(args, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

void exec_self(std::vector<std::string> args, int state) {
  // A driver's sockets and devices would otherwise stay open for good.
  const int most_files = static_cast<int>(std::clamp(sysconf(_SC_OPEN_MAX), 256L, 65536L));
  for (int file = STDERR_FILENO + 1; file < most_files; ++file)
    fcntl(file, F_SETFD, file == state ? 0 : FD_CLOEXEC);

  std::vector<std::string> environment{std::string(state_variable) + '=' + std::to_string(state)};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  execve(args.front().c_str(), pointers_to(args).data(), pointers_to(environment).data());
}

void clear_state_variable() { unsetenv(state_variable); }

}  // namespace

// On Linux, /proc/self/exe still works after an upgrade has replaced the file.
std::filesystem::path restart_executable() {
  std::filesystem::path path = executable_path();
  std::error_code gone;
  return exists(path, gone) ? path : "/proc/self/exe";
}

void restart(std::vector<std::string> arguments, std::string_view state) {
  std::FILE* file = anonymous_file();
  if (file == nullptr) return;
  arguments.insert(arguments.begin(), restart_executable().string());
  if (std::fwrite(state.data(), 1, state.size(), file) == state.size() && std::fflush(file) == 0)
    exec_self(std::move(arguments), fileno(file));
  std::fclose(file);
}

std::optional<std::string> take_restart_state() {
  const char* found = std::getenv(state_variable);
  if (found == nullptr) return std::nullopt;
  const std::string number = found;
  clear_state_variable();
  int descriptor = -1;
  std::from_chars(number.data(), number.data() + number.size(), descriptor);
  std::FILE* file = descriptor > 2 ? fdopen(descriptor, "rb") : nullptr;
  if (file == nullptr) return std::nullopt;

  std::string state;
  std::array<char, 4096> block{};
  for (bool has_more = std::fseek(file, 0, SEEK_SET) == 0; has_more;) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), file);
    state.append(block.data(), size);
    has_more = size == block.size();
  }
  std::fclose(file);
  return state;
}

}  // namespace animac
