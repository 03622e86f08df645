#pragma once

#include "platform/wake_lock.hpp"
#include "app/live/live_host.hpp"

namespace animac {

// What a show asks of the computer: to stay awake and, once a card plays, real-time priority and
// locked memory. The show goes on without any of them.
class Footing {
 public:
  explicit Footing(bool tells) : tells_(tells) {}

  // Call it now and then. The first time that a card has played for a second, it tells what was
  // refused.
  void tend(Performance& performance);

 private:
  WakeLock wake_lock_;
  std::weak_ptr<Cast> locked_;  // the last that memory was locked for
  bool has_memory_ = false;
  bool tells_;
};

}  // namespace animac
