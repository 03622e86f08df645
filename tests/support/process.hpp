#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "support/temp_dir.hpp"

namespace animac::test {

struct ProcessResult {
  int status;  // as a shell gives it: 128 + n after signal n
  std::string out;
  std::string err;
};

// A child process with no input and its output captured. Its HOME and XDG_CONFIG_HOME are an empty
// folder, so no saved set-up reaches it, and it has no display or sound server. It is killed if it
// outlives this object.
class Process {
 public:
  // The first argument is looked up on the PATH. `environment` has NAME=VALUE entries, which
  // override inherited ones.
  explicit Process(std::vector<std::string> args, const std::vector<std::string>& environment = {});
  ~Process();

  void signal(int number) const;
  std::string out() const;  // so far
  std::string err() const;

  // Throws if the time runs out.
  ProcessResult wait(double timeout_s = 120);

 private:
  TempDir folder_;
  pid_t id_ = 0;
};

// The path of the animac that was built with these tests.
std::string animac_path();

ProcessResult run_animac(std::vector<std::string> arguments,
                         const std::vector<std::string>& environment = {});

// Polls until `happened` or the timeout, and returns whether it happened.
bool eventually(const std::function<bool()>& happened, double timeout_s = 60);

}  // namespace animac::test
