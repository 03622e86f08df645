#pragma once

#include <atomic>
#include <thread>

namespace animac {

// Stands between a driver's thread and what its callback uses. A driver that has hung cannot be
// stopped and may yet wake, so its callback is shut out instead.
class CallbackGate {
 public:
  // [control] What was written before this is seen by whoever then passes.
  void open() noexcept { open_ = true; }

  // [control] On return no one is inside, and no one will be.
  void close() noexcept {
    open_ = false;
    while (inside_) std::this_thread::yield();
  }

  // [driver] Does the work if the gate is open, and says whether it was. Never waits.
  template <class Work>
  bool run_if_open(const Work& work) {
    inside_ = true;
    const bool is_open = open_;
    if (is_open) work();
    inside_ = false;
    return is_open;
  }

 private:
  // Sequentially consistent: each side writes one and then reads the other.
  std::atomic<bool> open_{false};
  std::atomic<bool> inside_{false};
};

}  // namespace animac
