#pragma once

#include <atomic>
#include <chrono>

#include "platform/message_queue.hpp"
#include "platform/periodic_thread.hpp"
#include "app/playback/play_plan.hpp"

namespace animac {

// Says what the planned card is, if it is there and has the outputs. Throws Error if not.
std::string probe_card(const PlayPlan& plan);

// Watches for a card to come back. It asks by `animac play --probe`, since a server that is frozen,
// or dies at that moment, would take this process's only driver thread with it.
class Lookout {
 public:
  // It first looks after `delay`. Each new reason for the card's absence goes to the bulletin,
  // which outlives it.
  Lookout(const PlayPlan& plan, Bulletin& bulletin, std::chrono::milliseconds delay);
  ~Lookout() { leaving_ = true; }
  Lookout(const Lookout&) = delete;
  Lookout& operator=(const Lookout&) = delete;

  bool has_found() const noexcept { return found_; }

  // Only once it has found the card.
  void look_again(std::chrono::milliseconds delay) {
    due_ = std::chrono::steady_clock::now() + delay;
    found_ = false;
  }

 private:
  void look();

  const std::vector<std::string> command_;
  Bulletin& bulletin_;
  std::chrono::steady_clock::time_point due_;
  std::string reason_;
  std::atomic<bool> found_{false};
  std::atomic<bool> leaving_{false};
  Keeper keeper_;
};

}  // namespace animac
