#pragma once

#include <atomic>
#include <chrono>

#include "app/playback/play_plan.hpp"
#include "platform/message_queue.hpp"
#include "platform/periodic_thread.hpp"

namespace animac {

// Describes the planned device, if it is present and has enough outputs. Throws Error if not.
std::string probe_device(const PlayPlan& plan);

// Polls for a lost audio device by running `animac play --probe`. In this process, a server that is
// frozen or dies during the probe would block the only driver thread for ever.
class DeviceWatcher {
 public:
  // First polls after `delay`. Each new reason for the device's absence goes to `messages`, which
  // must outlive this.
  DeviceWatcher(const PlayPlan& plan, MessageQueue& messages, std::chrono::milliseconds delay);
  ~DeviceWatcher() { stopping_ = true; }
  DeviceWatcher(const DeviceWatcher&) = delete;
  DeviceWatcher& operator=(const DeviceWatcher&) = delete;

  bool has_found() const noexcept { return found_; }

  // Call only after the device has been found.
  void poll_again(std::chrono::milliseconds delay) {
    due_ = std::chrono::steady_clock::now() + delay;
    found_ = false;
  }

 private:
  void poll();

  const std::vector<std::string> command_;
  MessageQueue& messages_;
  std::chrono::steady_clock::time_point due_;
  std::string reason_;
  std::atomic<bool> found_{false};
  std::atomic<bool> stopping_{false};
  PeriodicThread thread_;
};

}  // namespace animac
