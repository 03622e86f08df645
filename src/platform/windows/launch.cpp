#include "platform/launch.hpp"

#include "platform/environment.hpp"
#include "platform/windows/system.hpp"
// These need windows.h first.
#include <fcntl.h>
#include <io.h>
#include <mmsystem.h>
#include <shellapi.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <span>

#include "platform/executables.hpp"
#include "platform/files.hpp"
#include "platform/folders.hpp"
#include "platform/standard_streams.hpp"
#include "platform/windows/supervisor.hpp"

namespace animac {
namespace {

constexpr int dialog_status = 93;

std::vector<std::string> utf8_arguments() {
  int count = 0;
  wchar_t** const words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (const wchar_t* word : std::span(words, count)) arguments.push_back(to_utf8(word));
  LocalFree(words);
  return arguments;
}

// The code page belongs to the console, and so outlives this process.
void use_utf8_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  static const UINT code_page = GetConsoleOutputCP();
  if (code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
    std::atexit([] { SetConsoleOutputCP(code_page); });
}

// Explorer makes a console for the program alone, where a shell shares its own.
bool is_from_desktop(std::span<const std::string> arguments) {
  std::array<DWORD, 2> processes{};
  std::error_code unknown;
  return GetConsoleProcessList(processes.data(), processes.size()) == 1 && is_terminal(stdout) &&
         (arguments.empty() ||
          (arguments.size() == 1 && std::filesystem::is_regular_file(arguments[0], unknown)));
}

// Takes would be recorded in the program's own folder, which an upgrade replaces.
void leave_program_folder() {
  std::error_code stays;
  if (std::filesystem::equivalent(".", executable_path().parent_path(), stays))
    std::filesystem::current_path(home_folder(), stays);
}

// A crash or a failed restart has no dialog, so its last words go in a box.
int run_from_desktop(std::vector<std::string> arguments) {
  constexpr std::size_t most_shown = 2000;
  std::FILE* const log = open_temporary_stream();
  if (log != nullptr) FreeConsole();
  const int status = supervise(std::move(arguments), log);
  if (status == dialog_status) return 1;
  if (status == 0 || log == nullptr) return status;
  std::string words = contents_of(_fileno(log));
  if (words.size() > most_shown) words.erase(0, words.find('\n', words.size() - most_shown) + 1);
  if (status != 1 && status != 2)
    words += "animac has crashed. `animac play --resume` goes on with the show.";
  MessageBoxW(nullptr, to_utf16(words).c_str(), L"animac", MB_ICONERROR | MB_SETFOREGROUND);
  return status;
}

}  // namespace

void set_up_process(int& argc, char**& argv) {
  static std::vector<std::string> words = utf8_arguments();
  static std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  argc = static_cast<int>(words.size());
  argv = pointers.data();

  use_utf8_streams();
  SetDllDirectoryW(L"");  // or a DLL in a show's folder would be loaded
}

std::optional<int> launch(int& argc, char**& argv, const char* live_command) {
  timeBeginPeriod(1);  // or every sleep lasts 16 ms
  // RtMidi complains there, from its own thread, whenever there is no port.
  if (environment_variable("ANIMAC_DRIVER_LOG").empty()) std::cerr.rdbuf(nullptr);
  if (argc == 0 || is_supervised()) return std::nullopt;

  std::vector<std::string> arguments(argv + 1, argv + argc);
  if (is_from_desktop(arguments)) {
    if (arguments.empty()) leave_program_folder();
    arguments.insert(arguments.begin(), desktop_flag);
  }
  if (arguments.empty()) return std::nullopt;
  if (arguments[0] == desktop_flag) return run_from_desktop(std::move(arguments));
  if (arguments[0] == live_command) return supervise(std::move(arguments), nullptr);
  return std::nullopt;
}

int shown_failure_status() noexcept { return dialog_status; }

}  // namespace animac
