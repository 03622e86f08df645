#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animac {

// Another program, run with no shell, that reads what this one writes. Ctrl-C does not reach it;
// it is killed if it outlives this object.
class ChildProcess {
 public:
  // Called now and then during a wait. It may throw to give up.
  using WaitCallback = std::function<void()>;

  // What becomes of its standard output: it joins its last words, or is there to be read.
  enum class Output { logged, read };

  // The first word is looked for on the PATH. Throws std::system_error.
  explicit ChildProcess(const std::vector<std::string>& args, Output output = Output::logged);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // To its standard input. False if it has stopped reading.
  bool write(std::string_view bytes, const WaitCallback& on_wait);

  // Fills `bytes` from its standard output. False if that ends first.
  bool read(std::span<char> bytes, const WaitCallback& on_wait);

  // Ends its input, and gives its exit status as a shell would: 128 + n after signal n.
  int finish(const WaitCallback& on_wait);

  // The last of what it printed. Call after `finish`.
  std::string output_tail(std::size_t most_bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace animac
