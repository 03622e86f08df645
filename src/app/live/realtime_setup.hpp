#pragma once

#include "app/live/live_host.hpp"
#include "platform/wake_lock.hpp"

namespace animac {

// What a show asks of the computer: to stay awake and, once a card plays, real-time priority and
// locked memory. The show goes on without any of them.
class RealtimeSetup {
 public:
  explicit RealtimeSetup(bool reports) : reports_(reports) {}

  // Call it now and then. The first time that a card has played for a second, it tells what was
  // refused.
  void service(LiveHost& host);

 private:
  WakeLock wake_lock_;
  std::weak_ptr<ProgramInstance> locked_;  // the last that memory was locked for
  bool has_memory_ = false;
  bool reports_;
};

}  // namespace animac
