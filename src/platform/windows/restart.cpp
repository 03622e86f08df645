#include "platform/restart.hpp"

#include <io.h>

#include <algorithm>
#include <array>

#include "platform/environment.hpp"
#include "platform/event_loop.hpp"
#include "platform/executables.hpp"
#include "platform/files.hpp"
#include "platform/stop_signals.hpp"
#include "platform/windows/supervisor.hpp"

namespace animac {
namespace {

constexpr const char* supervised_variable = "ANIMAC_SUPERVISED";
constexpr int restart_status = 92;
constexpr int note_descriptor = 3;  // in the child

// What a child leaves for the next one.
struct RestartNote {
  std::string folder;
  std::vector<std::string> arguments;
  std::string state;

  // Each word ends with a null, and an empty one comes before the state.
  std::string bytes() const {
    std::string text = folder + '\0';
    for (const std::string& word : arguments) text.append(word).push_back('\0');
    return text + '\0' + state;
  }

  static RestartNote from(std::string_view bytes) {
    const auto take_word = [&] {
      const std::string_view word = bytes.substr(0, bytes.find('\0'));
      bytes.remove_prefix(std::min(word.size() + 1, bytes.size()));
      return std::string(word);
    };
    RestartNote note{take_word()};
    for (std::string word = take_word(); !word.empty(); word = take_word())
      note.arguments.push_back(word);
    note.state = bytes;
    return note;
  }
};

int run_child(RestartNote what, std::FILE* note_file, std::FILE* error_log) {
  const auto shared = [](std::FILE* file) {
    return uv_stdio_container_t{file != nullptr ? UV_INHERIT_FD : UV_IGNORE,
                                {.fd = file != nullptr ? _fileno(file) : -1}};
  };
  std::array streams{shared(stdin), shared(stdout), shared(stderr), shared(note_file)};
  if (error_log != nullptr)
    streams = {shared(nullptr), shared(nullptr), shared(error_log), shared(note_file)};
  std::string program = restart_executable().string();
  std::vector<char*> words{program.data()};
  for (std::string& word : what.arguments) words.push_back(word.data());
  words.push_back(nullptr);

  uv_process_options_t options{};
  options.file = words[0];
  options.args = words.data();
  options.cwd = what.folder.empty() ? nullptr : what.folder.c_str();
  options.flags = error_log != nullptr ? UV_PROCESS_DETACHED : 0;
  options.stdio = streams.data();
  options.stdio_count = static_cast<int>(streams.size());
  options.exit_cb = [](uv_process_t* child, std::int64_t status, int /*signal*/) {
    *static_cast<int*>(child->data) = static_cast<int>(status);
  };
  int status = 1;
  uv_process_t child{};
  child.data = &status;
  EventLoop loop;
  check_uv(uv_spawn(loop.get(), &child, &options));
  uv_run(loop.get(), UV_RUN_DEFAULT);
  return status;
}

}  // namespace

bool is_supervised() { return !environment_variable(supervised_variable).empty(); }

int supervise(std::vector<std::string> arguments, std::FILE* error_log) {
  std::FILE* const note_file = open_temporary_stream();
  if (note_file == nullptr) throw std::system_error(errno, std::generic_category());
  uv_os_setenv(supervised_variable, "1");
  catch_stop_signals();  // they reach the child too, which must have time to end
  int status = run_child({.arguments = std::move(arguments)}, note_file, error_log);
  while (status == restart_status && !stop_requested())
    status = run_child(RestartNote::from(contents_of(_fileno(note_file))), note_file, error_log);
  std::fclose(note_file);
  return status;
}

std::string contents_of(int descriptor) {
  std::string bytes(std::max(_filelength(descriptor), 0L), '\0');
  _lseek(descriptor, 0, SEEK_SET);
  bytes.resize(std::max(_read(descriptor, bytes.data(), static_cast<unsigned>(bytes.size())), 0));
  return bytes;
}

std::filesystem::path restart_executable() { return executable_path(); }

void restart(std::vector<std::string> arguments, std::string_view state) {
  if (!is_supervised()) return;
  std::error_code unknown;
  const std::string bytes = RestartNote{std::filesystem::current_path(unknown).string(),
                                        std::move(arguments), std::string(state)}
                                .bytes();
  if (_chsize(note_descriptor, 0) == 0 && _lseek(note_descriptor, 0, SEEK_SET) == 0 &&
      _write(note_descriptor, bytes.data(), static_cast<unsigned>(bytes.size())) ==
          std::ssize(bytes))
    TerminateProcess(GetCurrentProcess(), restart_status);  // exiting would wait for a stuck driver
}

std::optional<std::string> take_restart_state() {
  const std::string bytes = is_supervised() ? contents_of(note_descriptor) : "";
  if (bytes.empty()) return std::nullopt;
  _chsize(note_descriptor, 0);
  return RestartNote::from(bytes).state;
}

}  // namespace animac
