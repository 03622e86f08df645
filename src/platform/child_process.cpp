// libuv would fork, and take over SIGCHLD, which the library and the plug-in must leave to their
// host.

#include "platform/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "platform/child_log.hpp"

#ifdef __APPLE__
#include <crt_externs.h>
#endif

namespace animac {
namespace {

constexpr int child_poll_ms = 10;

char** this_environment() {
#ifdef __APPLE__
  return *_NSGetEnviron();  // a library cannot link `environ`
#else
  return environ;
#endif
}

// A pair of sockets, which unlike a pipe can be written with no risk of SIGPIPE.
class ChildStream {
 public:
  ChildStream() {
#ifdef SOCK_CLOEXEC
    constexpr int type = SOCK_STREAM | SOCK_CLOEXEC;
#else
    constexpr int type = SOCK_STREAM;
#endif
    if (socketpair(AF_UNIX, type, 0, ends_.data()) != 0)
      throw std::system_error(errno, std::generic_category());
    for (const int end : ends_) fcntl(end, F_SETFD, FD_CLOEXEC);
    fcntl(ours(), F_SETFL, O_NONBLOCK);
#ifdef SO_NOSIGPIPE
    const int on = 1;
    setsockopt(ours(), SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
  }
  ChildStream(const ChildStream&) = delete;
  ChildStream& operator=(const ChildStream&) = delete;
  ~ChildStream() {
    close_theirs();
    close_ours();
  }

  int ours() const noexcept { return ends_[0]; }
  int theirs() const noexcept { return ends_[1]; }
  void close_ours() noexcept { close_end(ends_[0]); }
  void close_theirs() noexcept { close_end(ends_[1]); }

  // Calls `move` with the count of bytes done until all are. False if the stream ends first.
  bool transfer(std::size_t size, short readiness, const auto& move,
                const ChildProcess::WaitCallback& on_wait) const {
    for (std::size_t done = 0; done < size;) {
      if (const ssize_t count = move(done); count > 0) {
        done += static_cast<std::size_t>(count);
      } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        return false;
      } else {
        on_wait();
        pollfd wanted{ours(), readiness, 0};
        poll(&wanted, 1, child_poll_ms);
      }
    }
    return true;
  }

 private:
  static void close_end(int& end) noexcept {
    if (end >= 0) close(end);
    end = -1;
  }

  std::array<int, 2> ends_{};
};

// In a session of its own, which avoids terminal signals, and with none blocked or ignored.
pid_t spawn_child(std::vector<std::string> args, const std::array<int, 3>& streams) {
  std::vector<char*> words(args.size() + 1);
  std::ranges::transform(args, words.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int number = 0; const int stream : streams)
    posix_spawn_file_actions_adddup2(&files, stream, number++);

  posix_spawnattr_t options;
  posix_spawnattr_init(&options);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&options, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&options, &signals);
  posix_spawnattr_setflags(&options,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t id = 0;
  const int error = posix_spawnp(&id, words[0], &files, &options, words.data(), this_environment());
  posix_spawnattr_destroy(&options);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return id;
}

}  // namespace

struct ChildProcess::State {
  // A host may have reaped it, and its id is then no longer ours.
  bool has_ended(int flags) noexcept {
    const pid_t found = id != 0 ? waitpid(id, &status, flags) : 0;
    if (found > 0 || (found < 0 && errno != EINTR)) id = 0;
    return id == 0;
  }

  ChildLog log;
  ChildStream input, output;
  pid_t id = 0;
  int status = 0;
};

ChildProcess::ChildProcess(const std::vector<std::string>& args, Output output)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  const int log = fileno(state.log.file());
  state.id = spawn_child(
      args, {state.input.theirs(), output == Output::read ? state.output.theirs() : log, log});
  state.input.close_theirs();
  state.output.close_theirs();
}

ChildProcess::~ChildProcess() {
  const pid_t id = state_->id;
  siginfo_t ended{};
  if (id == 0 || waitid(P_PID, static_cast<id_t>(id), &ended, WEXITED | WNOHANG | WNOWAIT) != 0)
    return;
  kill(-id, SIGKILL);  // its whole group, in case it is a wrapper script
  while (!state_->has_ended(0)) {
  }
}

bool ChildProcess::write(std::string_view bytes, const WaitCallback& on_wait) {
  const ChildStream& input = state_->input;
  const auto send_rest = [&](std::size_t done) {
    return send(input.ours(), &bytes[done], bytes.size() - done, MSG_NOSIGNAL);
  };
  return input.transfer(bytes.size(), POLLOUT, send_rest, on_wait);
}

bool ChildProcess::read(std::span<char> bytes, const WaitCallback& on_wait) {
  const ChildStream& output = state_->output;
  const auto receive_rest = [&](std::size_t done) {
    return recv(output.ours(), &bytes[done], bytes.size() - done, 0);
  };
  return output.transfer(bytes.size(), POLLIN, receive_rest, on_wait);
}

int ChildProcess::finish(const WaitCallback& on_wait) {
  State& state = *state_;
  state.input.close_ours();
  state.output.close_ours();
  for (int wait_ms = 1; !state.has_ended(WNOHANG); wait_ms = std::min(wait_ms + 1, child_poll_ms)) {
    on_wait();
    poll(nullptr, 0, wait_ms);
  }
  return WIFEXITED(state.status) ? WEXITSTATUS(state.status) : 128 + WTERMSIG(state.status);
}

std::string ChildProcess::output_tail(std::size_t most_bytes) {
  return state_->log.tail(most_bytes);
}

}  // namespace animac
