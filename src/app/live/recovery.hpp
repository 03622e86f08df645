#pragma once

#include "app/live/realtime_setup.hpp"

namespace animac {

// Both are called on other threads, with the config to resume from.
struct RecoveryHooks {
  // Called twice a second, and at the end. May throw Error.
  std::function<void(const LiveConfig&)> save;
  // Called when the device is lost, which leaves PortAudio unusable. Continues in a new process, or
  // else returns. May throw Error.
  std::function<void(const LiveConfig&, const std::string& error,
                     std::vector<std::string> pending_messages)>
      restart;
};

// Lets a show survive the loss of its device or its process. For one thread at a time.
class Recovery {
 public:
  // `snapshot` is also called on a thread of its own, from `start_saving` until `stop_saving`.
  Recovery(RecoveryHooks hooks, std::function<LiveConfig()> snapshot, bool reports_realtime);

  void start_saving(LiveHost& host);
  void stop_saving() noexcept { thread_.reset(); }

  // Only while it is not saving.
  void save(MessageQueue& messages);
  void restart(MessageQueue& messages, const std::string& error);

 private:
  const RecoveryHooks hooks_;
  const std::function<LiveConfig()> snapshot_;
  std::optional<RealtimeSetup> realtime_;
  bool save_is_failing_ = false;
  std::optional<PeriodicThread> thread_;
};

}  // namespace animac
