#include "devices/sound/driver_thread.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "core/base/diagnostic.hpp"
#include "platform/stderr_silencer.hpp"
#include "platform/stop_signals.hpp"

namespace animac {
namespace {

std::atomic<bool> driver_lost{false};

class DriverThread {
 public:
  DriverThread() {
    silence_audio_libraries();
    std::thread([this] { serve(); }).detach();
  }

  // Returns whether the job finished.
  bool run(std::function<void()> job, std::chrono::milliseconds timeout) {
    const std::scoped_lock one_at_a_time(callers_);
    std::unique_lock lock(mutex_);
    if (job_) return false;  // an earlier job never returned
    job_ = std::move(job);
    changed_.notify_all();

    // In slices, so that time spent with the whole machine asleep does not count.
    constexpr std::chrono::milliseconds slice{50};
    for (; timeout.count() > 0; timeout -= slice) {
      if (changed_.wait_for(lock, slice, [this] { return !job_; })) return true;
    }
    return false;
  }

 private:
  [[noreturn]] void serve() {
    // The libraries' threads inherit this, and do not expect interruption.
    block_signals_in_this_thread();
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return job_ != nullptr; });
      lock.unlock();
      job_();
      lock.lock();
      job_ = nullptr;
      changed_.notify_all();
    }
  }

  std::mutex callers_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> job_;
};

}  // namespace

void run_on_driver_thread(std::function<void()> job, std::chrono::milliseconds timeout) {
  static auto* const driver = new DriverThread;  // never destroyed, since it may be stuck
  if (!driver->run(std::move(job), timeout)) {
    mark_driver_lost();
    throw Error("the sound system has stopped answering",
                "check the card and its server, then start again");
  }
}

bool try_driver(std::function<void()> job, std::chrono::milliseconds timeout) noexcept {
  try {
    call_driver(std::move(job), timeout);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

bool driver_is_lost() noexcept { return driver_lost; }
void mark_driver_lost() noexcept { driver_lost = true; }

void leak_intentionally(std::shared_ptr<void> thing) {
  static std::mutex mutex;
  static auto* const kept = new std::vector<std::shared_ptr<void>>;
  const std::scoped_lock lock(mutex);
  kept->push_back(std::move(thing));
}

}  // namespace animac
