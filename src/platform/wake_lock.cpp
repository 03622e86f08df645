#include "platform/wake_lock.hpp"

#include <system_error>

#include "platform/child_process.hpp"

#ifdef _WIN32
#include "platform/windows/system.hpp"
#endif

namespace animac {

#ifdef _WIN32

// Windows forgets this when the thread that asked ends.
WakeLock::WakeLock() {
  SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED | ES_DISPLAY_REQUIRED);
}
WakeLock::~WakeLock() { SetThreadExecutionState(ES_CONTINUOUS); }
bool WakeLock::is_held() { return true; }

#else

// Each helper holds its lock while `cat` runs, and `cat` ends with its input, which is ours.
WakeLock::WakeLock() {
#ifdef __APPLE__
  const std::vector<std::string> args{"caffeinate", "-dis", "cat"};
#else
  const std::vector<std::string> args{"systemd-inhibit", "--what=idle:sleep", "--who=animac",
                                      "--why=A show is playing", "cat"};
#endif
  try {
    helper_ = std::make_unique<ChildProcess>(args);
  } catch (const std::system_error&) {
    helper_.reset();
  }
}

WakeLock::~WakeLock() = default;

bool WakeLock::is_held() {
  return helper_ && helper_->write("\n", [] {});
}

#endif

}  // namespace animac
