#pragma once

#include <atomic>
#include <chrono>

#include "app/playback/play_plan.hpp"
#include "platform/message_queue.hpp"
#include "platform/periodic_thread.hpp"

namespace animac {

// Says what the planned card is, if it is there and has the outputs. Throws Error if not.
std::string probe_device(const PlayPlan& plan);

// Watches for a card to come back. It asks by `animac play --probe`, since a server that is frozen,
// or dies at that moment, would take this process's only driver thread with it.
class DeviceWatcher {
 public:
  // It first looks after `delay`. Each new reason for the card's absence goes to the bulletin,
  // which outlives it.
  DeviceWatcher(const PlayPlan& plan, MessageQueue& messages, std::chrono::milliseconds delay);
  ~DeviceWatcher() { stopping_ = true; }
  DeviceWatcher(const DeviceWatcher&) = delete;
  DeviceWatcher& operator=(const DeviceWatcher&) = delete;

  bool has_found() const noexcept { return found_; }

  // Only once it has found the card.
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
