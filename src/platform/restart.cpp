#include "platform/restart.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "platform/executables.hpp"

#ifdef _WIN32
#include <io.h>
#include <process.h>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

extern "C" char** environ;  // not every system's headers declare it
#endif

namespace animac {
namespace {

constexpr const char* note_variable = "ANIMAC_RESTART_NOTE";  // holds the note's descriptor

// In memory where that can be, so that a full disk is no hindrance.
std::FILE* nameless_file() {
#ifdef MFD_CLOEXEC
  if (const int memory = memfd_create("animac", 0); memory >= 0) return fdopen(memory, "w+b");
#endif
  return std::tmpfile();
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

#ifdef _WIN32

void become(std::vector<std::string> words, int note) {
  _putenv_s(note_variable, std::to_string(note).c_str());
  const std::string program = words.front();
  words.front() = '"' + program + '"';
  _execv(program.c_str(), pointers_to(words).data());
}

void forget_note() { _putenv_s(note_variable, ""); }

#else

void become(std::vector<std::string> words, int note) {
  // A driver's sockets and devices would otherwise stay open for good.
  const int most_files = static_cast<int>(std::clamp(sysconf(_SC_OPEN_MAX), 256L, 65536L));
  for (int file = STDERR_FILENO + 1; file < most_files; ++file)
    fcntl(file, F_SETFD, file == note ? 0 : FD_CLOEXEC);

  std::vector<std::string> environment{std::string(note_variable) + '=' + std::to_string(note)};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  execve(words.front().c_str(), pointers_to(words).data(), pointers_to(environment).data());
}

void forget_note() { unsetenv(note_variable); }

#endif

}  // namespace

// On Linux the link still leads to it after an upgrade has taken its name.
std::filesystem::path program_to_run() {
  std::filesystem::path path = this_program();
  std::error_code gone;
  return exists(path, gone) ? path : "/proc/self/exe";
}

void restart(std::vector<std::string> arguments, std::string_view note) {
  std::FILE* file = nameless_file();
  if (file == nullptr) return;
  arguments.insert(arguments.begin(), program_to_run().string());
  if (std::fwrite(note.data(), 1, note.size(), file) == note.size() && std::fflush(file) == 0)
    become(std::move(arguments), fileno(file));
  std::fclose(file);
}

std::optional<std::string> take_restart_note() {
  const char* found = std::getenv(note_variable);
  if (found == nullptr) return std::nullopt;
  const std::string number = found;
  forget_note();
  int descriptor = -1;
  std::from_chars(number.data(), number.data() + number.size(), descriptor);
  std::FILE* file = descriptor > 2 ? fdopen(descriptor, "rb") : nullptr;
  if (file == nullptr) return std::nullopt;

  std::string note;
  std::array<char, 4096> block{};
  for (bool has_more = std::fseek(file, 0, SEEK_SET) == 0; has_more;) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), file);
    note.append(block.data(), size);
    has_more = size == block.size();
  }
  std::fclose(file);
  return note;
}

}  // namespace animac
