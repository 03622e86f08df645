#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

// A child process, run without a shell, with its standard input piped from this one. Ctrl-C does
// not reach it; it is killed if it outlives this object. It is safe inside someone else's program:
// it changes no signal handler, does not fork, and lets others reap.
class ChildProcess {
 public:
  // Called periodically during a wait. It may throw to cancel.
  using WaitCallback = std::function<void()>;

  // Where its standard output goes: to the log that `output_tail` returns, or to `read`.
  enum class Output { logged, read };

  // The first argument is looked up on the PATH. Throws system_error.
  explicit ChildProcess(const std::vector<std::string>& args, Output output = Output::logged);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Writes to its standard input. Returns false if it has stopped reading.
  bool write(std::string_view bytes, const WaitCallback& on_wait);

  // Fills `bytes` from its standard output. False if that ends first.
  bool read(std::span<char> bytes, const WaitCallback& on_wait);

  // Ends its input, and gives its exit status as a shell would: 128 + n after signal n, and 0 if
  // another has reaped it.
  int finish(const WaitCallback& on_wait);

  // The end of its logged output. Call after `finish`.
  std::string output_tail(std::size_t most_bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace animac
