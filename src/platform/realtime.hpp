#pragma once

#include <atomic>
#include <cstdint>

namespace animac {

// Keeps the program's memory from being swapped out, and says whether nothing was refused. Under a
// limit it covers only what is there now, so ask again after taking much more.
bool lock_memory();

// A thread that a driver has started, and that cannot ask the system for anything itself.
class CallbackThreadHandle {
 public:
  // [audio]
  void capture_current() noexcept;

  // [control] While it runs. Gives it real-time priority, unless it has that, and says whether
  // nothing was refused.
  bool raise_priority() const;

 private:
  std::atomic<std::uintptr_t> handle_{0};
};

}  // namespace animac
