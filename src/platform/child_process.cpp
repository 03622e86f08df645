#include "platform/child_process.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>
#include <utility>

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <io.h>
#include <windows.h>
#else
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

extern "C" char** environ;  // not every system's headers declare it
#endif

namespace animac {
namespace {

constexpr int child_poll_ms = 10;

// Held while a child starts, so that a child started by another thread does not inherit its pipes.
std::mutex child_starting;

// A child's output goes to an anonymous file, which unlike a pipe never fills and blocks it.
class ChildLog {
 public:
  ChildLog() : file_(std::tmpfile()) {
    if (file_ == nullptr) throw std::system_error(errno, std::generic_category());
  }
  ChildLog(const ChildLog&) = delete;
  ChildLog& operator=(const ChildLog&) = delete;
  ~ChildLog() { std::fclose(file_); }

  std::FILE* file() const noexcept { return file_; }

  std::string tail(std::size_t most_bytes) const {
    if (std::fseek(file_, -static_cast<long>(most_bytes), SEEK_END) != 0 &&
        std::fseek(file_, 0, SEEK_SET) != 0) {
      return {};
    }
    std::string text(most_bytes, '\0');
    text.resize(std::fread(text.data(), 1, text.size(), file_));
    return text;
  }

 private:
  std::FILE* file_;
};

#ifdef _WIN32

// As the C runtime splits a command line: backslashes are special only before a quote.
std::string command_line_of(const std::vector<std::string>& args) {
  std::string line;
  for (const std::string& word : args) {
    line += line.empty() ? "\"" : " \"";
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\') += '"';
  }
  return line;
}

#endif

}  // namespace

#ifdef _WIN32

struct ChildProcess::State {
  ChildLog log;
  HANDLE process = nullptr;
  HANDLE input = nullptr;
  HANDLE output = nullptr;

  ~State() {
    close_input();
    if (output != nullptr) CloseHandle(output);
  }

  void close_input() noexcept {
    if (input != nullptr) CloseHandle(std::exchange(input, nullptr));
  }
};

ChildProcess::ChildProcess(const std::vector<std::string>& args, Output output)
    : state_(std::make_unique<State>()) {
  const std::scoped_lock lock(child_starting);
  HANDLE theirs = nullptr;
  if (!CreatePipe(&theirs, &state_->input, nullptr, 1 << 20)) {
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
  }
  const auto log = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(state_->log.file())));
  HANDLE printed = log;
  if (output == Output::read && !CreatePipe(&state_->output, &printed, nullptr, 1 << 18)) {
    const auto failure = static_cast<int>(GetLastError());
    CloseHandle(theirs);
    throw std::system_error(failure, std::system_category());
  }
  for (HANDLE shared : {theirs, printed, log}) {
    SetHandleInformation(shared, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  }
  STARTUPINFOA startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = theirs;
  startup.hStdOutput = printed;
  startup.hStdError = log;
  PROCESS_INFORMATION child{};
  std::string line = command_line_of(args);
  const bool started = CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE,
                                      CREATE_NEW_PROCESS_GROUP, nullptr, nullptr, &startup, &child);
  const auto failure = static_cast<int>(GetLastError());
  CloseHandle(theirs);
  if (printed != log) CloseHandle(printed);
  if (!started) throw std::system_error(failure, std::system_category());
  CloseHandle(child.hThread);
  state_->process = child.hProcess;
}

ChildProcess::~ChildProcess() {
  TerminateProcess(state_->process, 1);
  WaitForSingleObject(state_->process, INFINITE);
  CloseHandle(state_->process);
}

bool ChildProcess::write(std::string_view bytes, const WaitCallback& on_wait) {
  for (DWORD sent = 0; !bytes.empty(); bytes.remove_prefix(sent)) {
    on_wait();
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 20));
    if (!WriteFile(state_->input, bytes.data(), size, &sent, nullptr)) return false;
  }
  return true;
}

bool ChildProcess::read(std::span<char> bytes, const WaitCallback& on_wait) {
  while (!bytes.empty()) {
    DWORD ready = 0;
    if (!PeekNamedPipe(state_->output, nullptr, 0, nullptr, &ready, nullptr)) return false;
    if (ready == 0) {
      on_wait();
      Sleep(1);
      continue;
    }
    const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), ready));
    if (!ReadFile(state_->output, bytes.data(), size, &ready, nullptr)) return false;
    bytes = bytes.subspan(ready);
  }
  return true;
}

int ChildProcess::finish(const WaitCallback& on_wait) {
  state_->close_input();
  while (WaitForSingleObject(state_->process, child_poll_ms) == WAIT_TIMEOUT) on_wait();
  DWORD status = 1;
  GetExitCodeProcess(state_->process, &status);
  return static_cast<int>(status);
}

#else

struct ChildProcess::State {
  ChildLog log;
  pid_t id = 0;  // until it has been waited for
  int status = 0;
  int input = -1;

  void close_input() noexcept {
    if (input >= 0) close(std::exchange(input, -1));
  }
};

ChildProcess::ChildProcess(const std::vector<std::string>& args, Output output)
    : state_(std::make_unique<State>()) {
  const std::scoped_lock lock(child_starting);
  std::vector<std::string> copies = args;
  std::vector<char*> arguments(copies.size() + 1);
  std::ranges::transform(copies, arguments.begin(), [](std::string& word) { return word.data(); });

  // A socket, because unlike a pipe it can be written without the risk of SIGPIPE, and goes
  // both ways.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  state_->input = ends[0];
  fcntl(state_->input, F_SETFL, O_NONBLOCK);
#ifdef SO_NOSIGPIPE
  const int on = 1;
  setsockopt(state_->input, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const int log = fileno(state_->log.file());
  posix_spawn_file_actions_adddup2(&actions, output == Output::read ? ends[1] : log, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);  // avoids terminal signals
  const int failure =
      posix_spawnp(&state_->id, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) {
    state_->close_input();
    throw std::system_error(failure, std::generic_category());
  }
}

ChildProcess::~ChildProcess() {
  if (state_->id > 0) {
    kill(-state_->id, SIGKILL);  // its whole group, in case it is a wrapper script
    while (waitpid(state_->id, nullptr, 0) < 0 && errno == EINTR) {
    }
  }
  state_->close_input();
}

bool ChildProcess::write(std::string_view bytes, const WaitCallback& on_wait) {
#ifdef MSG_NOSIGNAL
  constexpr int quietly = MSG_NOSIGNAL;
#else
  constexpr int quietly = 0;
#endif
  while (!bytes.empty()) {
    const ssize_t sent = send(state_->input, bytes.data(), bytes.size(), quietly);
    if (sent >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
      continue;
    }
    if (errno != EAGAIN && errno != EINTR) return false;
    on_wait();
    pollfd room{.fd = state_->input, .events = POLLOUT, .revents = 0};
    poll(&room, 1, child_poll_ms);
  }
  return true;
}

bool ChildProcess::read(std::span<char> bytes, const WaitCallback& on_wait) {
  while (!bytes.empty()) {
    const ssize_t got = recv(state_->input, bytes.data(), bytes.size(), 0);
    if (got > 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(got));
      continue;
    }
    if (got == 0 || (errno != EAGAIN && errno != EINTR)) return false;
    on_wait();
    pollfd news{.fd = state_->input, .events = POLLIN, .revents = 0};
    poll(&news, 1, child_poll_ms);
  }
  return true;
}

int ChildProcess::finish(const WaitCallback& on_wait) {
  state_->close_input();
  while (state_->id > 0) {
    int status = 0;
    const pid_t ended = waitpid(state_->id, &status, WNOHANG);
    if (ended == 0) {
      on_wait();
      poll(nullptr, 0, child_poll_ms);
      continue;
    }
    // With SIGCHLD ignored the status is lost, and success cannot be assumed.
    if (ended < 0) state_->status = -1;
    if (ended > 0)
      state_->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    state_->id = 0;
  }
  return state_->status;
}

#endif

std::string ChildProcess::output_tail(std::size_t most_bytes) {
  return state_->log.tail(most_bytes);
}

}  // namespace animac
