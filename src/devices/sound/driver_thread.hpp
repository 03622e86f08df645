#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <utility>

namespace animac {

// Longer than the 5 s for which a JACK server waits on another client that has crashed.
inline constexpr std::chrono::milliseconds driver_timeout{7000};

// Every call into an audio library goes through one thread, because such a call can block for
// ever: all of PortAudio's do once a JACK server has died. Only that thread is then lost.
//
// Throws Error if the job takes longer than `timeout`, and at once ever after. The job may
// outlive its caller, so it must own what it uses.
void run_on_driver_thread(std::function<void()> job, std::chrono::milliseconds timeout);

// The same, forwarding the job's result or exception.
template <class Job>
auto call_driver(Job job, std::chrono::milliseconds timeout = driver_timeout) {
  auto task = std::make_shared<std::packaged_task<decltype(job())()>>(std::move(job));
  auto result = task->get_future();
  run_on_driver_thread([task] { (*task)(); }, timeout);
  return result.get();
}

// For destructors: returns whether the job completed.
bool try_driver(std::function<void()> job,
                std::chrono::milliseconds timeout = driver_timeout) noexcept;

// Whether a job has ever timed out, or a library has been left in an unreliable state. Only a new
// process is then sure to reach a device.
bool driver_is_lost() noexcept;
void mark_driver_lost() noexcept;

// Keeps an object alive for a driver that could not be closed and may still call into it.
void leak_intentionally(std::shared_ptr<void> thing);

}  // namespace animac
