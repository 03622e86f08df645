#include "platform/helper_process.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <system_error>

#include "platform/self_limit.hpp"
#include "platform/standard_streams.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>

#include "platform/child_process.hpp"
#else
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#ifdef __APPLE__
#include <crt_externs.h>
#endif
#endif

namespace animac {
namespace {

using MessageSize = std::uint64_t;  // comes before each message

struct HelperTimedOut {};

bool write_message(std::FILE* file, std::string_view bytes) {
  const MessageSize size = bytes.size();
  return std::fwrite(&size, sizeof size, 1, file) == 1 &&
         std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0;
}

#ifdef _WIN32

// With no signals and no fork, a ChildProcess does no harm here.
class Helper : public ChildProcess {
 public:
  Helper(const std::vector<std::string>& args, std::string_view request,
         const WaitCallback& on_wait)
      : ChildProcess(args, Output::read) {
    const MessageSize size = request.size();
    if (write({reinterpret_cast<const char*>(&size), sizeof size}, on_wait))
      write(request, on_wait);
  }
};

#else

char** this_environment() {
#ifdef __APPLE__
  return *_NSGetEnviron();  // a library cannot link `environ`
#else
  return environ;
#endif
}

class Helper {
 public:
  // The request goes in a file, since writing to a pipe could raise SIGPIPE.
  Helper(std::vector<std::string> args, std::string_view request, const auto& /*on_wait*/) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> input(std::tmpfile(), std::fclose);
    std::array<int, 2> ends{};
    if (!input || !write_message(input.get(), request) ||
        lseek(fileno(input.get()), 0, SEEK_SET) != 0 || pipe(ends.data()) != 0)
      throw std::system_error(errno, std::generic_category());
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    std::vector<char*> words(args.size() + 1);
    std::ranges::transform(args, words.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(input.get()), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t options;
    posix_spawnattr_init(&options);
    posix_spawnattr_setflags(&options, POSIX_SPAWN_SETPGROUP);  // avoids terminal signals
    const int error =
        posix_spawn(&id_, words[0], &files, &options, words.data(), this_environment());
    posix_spawnattr_destroy(&options);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    output_ = ends[0];
    if (error == 0) return;
    close(output_);
    throw std::system_error(error, std::generic_category());
  }
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;

  ~Helper() {
    close(output_);
    if (has_ended(WNOHANG)) return;
    kill(id_, SIGKILL);
    while (!has_ended(0)) {
    }
  }

  bool read(std::span<char> bytes, const auto& on_wait) {
    while (!bytes.empty()) {
      on_wait();
      if (pollfd wanted{output_, POLLIN, 0}; poll(&wanted, 1, 100) <= 0) continue;
      const ssize_t count = ::read(output_, bytes.data(), bytes.size());
      if (count == 0 || (count < 0 && errno != EINTR)) return false;
      bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    return true;
  }

  int finish(const auto& on_wait) {
    for (; !has_ended(WNOHANG); poll(nullptr, 0, 1)) on_wait();
    return WIFEXITED(status_) ? WEXITSTATUS(status_) : 128 + WTERMSIG(status_);
  }

 private:
  // The host may have reaped it, and its id is then no longer ours.
  bool has_ended(int flags) noexcept {
    const pid_t found = id_ != 0 ? waitpid(id_, &status_, flags) : 0;
    if (found > 0 || (found < 0 && errno != EINTR)) id_ = 0;
    return id_ == 0;
  }

  pid_t id_ = 0;
  int status_ = 0;
  int output_ = -1;
};

#endif

}  // namespace

HelperResult ask_helper(const std::vector<std::string>& args, std::string_view request,
                        const HelperLimits& limits) {
  const auto deadline = std::chrono::steady_clock::now() + limits.time;
  const auto on_wait = [&] {
    if (std::chrono::steady_clock::now() > deadline) throw HelperTimedOut{};
  };
  try {
    Helper helper(args, request, on_wait);
    MessageSize size = 0;
    if (helper.read({reinterpret_cast<char*>(&size), sizeof size}, on_wait)) {
      if (size > limits.reply_bytes) return {.status = out_of_memory_status};
      if (std::string reply(size, '\0'); helper.read(reply, on_wait)) return {std::move(reply)};
    }
    return {.status = helper.finish(on_wait)};
  } catch (const HelperTimedOut&) {
    return {.status = out_of_time_status};
  }
}

std::string read_helper_request() {
  constexpr MessageSize most_bytes = MessageSize{1} << 30U;
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
#endif
  MessageSize size = 0;
  if (std::fread(&size, sizeof size, 1, stdin) != 1 || size > most_bytes) return {};
  std::string request(size, '\0');
  request.resize(std::fread(request.data(), 1, request.size(), stdin));
  return request;
}

bool write_helper_reply(std::string_view reply) {
  make_stdout_raw();
  return write_message(stdout, reply);
}

}  // namespace animac
