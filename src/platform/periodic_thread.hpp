#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>
#include <utility>

namespace animac {

// A thread that runs a task every few milliseconds, until it is stopped.
class PeriodicThread {
 public:
  explicit PeriodicThread(std::function<void()> task,
                          std::chrono::milliseconds pause = std::chrono::milliseconds(4))
      : thread_([this, pause, task = std::move(task)] {
          for (; !stopping_; std::this_thread::sleep_for(pause)) task();
        }) {}
  ~PeriodicThread() { stop(); }

  void stop() {
    stopping_ = true;
    if (thread_.joinable()) thread_.join();
  }

 private:
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

}  // namespace animac
