#pragma once

#include "app/live/live_host.hpp"
#include "platform/wake_lock.hpp"

namespace animac {

// Keeps the computer awake and, once a device plays, locks memory and checks for real-time
// priority. The show continues without any of them.
class RealtimeSetup {
 public:
  explicit RealtimeSetup(bool reports) : reports_(reports) {}

  // Call periodically. The first time that a device has played for a second, it reports what was
  // refused.
  void service(LiveHost& host);

 private:
  WakeLock wake_lock_;
  std::weak_ptr<ProgramInstance> locked_;  // the last instance for which memory was locked
  bool has_memory_ = false;
  bool reports_;
};

}  // namespace animac
