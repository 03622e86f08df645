#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace animac {

// Locks the process's memory against swapping, and returns false if that was refused. Under a limit
// it covers only current pages, so call it again after large allocations.
bool lock_memory();

// Calls `start` at the audio threads' priority, if that is allowed, so that a thread which it
// starts inherits that priority. It must not throw.
void start_with_priority(const std::function<void()>& start);

// A handle to a driver's callback thread, which must not make system calls itself.
class CallbackThreadHandle {
 public:
  // [audio]
  void capture_current() noexcept;

  // [control] Call while the thread runs. Gives it real-time priority, unless it has it, and
  // returns false if that was refused.
  bool raise_priority() const;

 private:
  std::atomic<std::uintptr_t> handle_{0};
};

}  // namespace animac
