#pragma once

#include <atomic>
#include <thread>

namespace animac {

// Guards the data that a driver's callback uses. A hung driver cannot be stopped and may wake
// later, so its callback is locked out instead.
class CallbackGate {
 public:
  // [control] Earlier writes are visible to any callback that then runs.
  void open() noexcept { open_ = true; }

  // [control] On return no callback is running its work, and none will.
  void close() noexcept {
    open_ = false;
    while (inside_) std::this_thread::yield();
  }

  // [driver] Runs `work` if the gate is open, and returns whether it did. Never waits.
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
