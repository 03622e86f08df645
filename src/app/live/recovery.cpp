#include "app/live/recovery.hpp"

#include <fmt/format.h>

#include <utility>

namespace animac {

Recovery::Recovery(RecoveryHooks hooks, std::function<LiveConfig()> snapshot, bool reports_realtime)
    : hooks_(std::move(hooks)), snapshot_(std::move(snapshot)) {
  if (hooks_.save) realtime_.emplace(reports_realtime);
}

void Recovery::start_saving(LiveHost& host) {
  const auto task = [this, &host, rounds = 0U]() mutable {
    if (rounds++ % 25 != 0) return;
    save(host.messages());
    if (realtime_) realtime_->service(host);
  };
  if (hooks_.save) thread_.emplace(task, std::chrono::milliseconds(20));
}

void Recovery::save(MessageQueue& messages) {
  try {
    if (hooks_.save) hooks_.save(snapshot_());
    save_is_failing_ = false;
  } catch (const std::exception& error) {
    if (!std::exchange(save_is_failing_, true))
      messages.info(fmt::format("{}; --resume will not find this show", error.what()));
  }
}

void Recovery::restart(MessageQueue& messages, const std::string& error) {
  if (!hooks_.restart) return;
  realtime_.reset();  // the new process could not reap its helper
  std::vector<std::string> pending;
  while (auto item = messages.take()) pending.push_back(std::move(item->text));
  LiveConfig config = snapshot_();
  try {
    hooks_.restart(config, error, pending);
  } catch (const Error& too_large) {
    pending.emplace_back(too_large.what());
    config.play.state = {};
    hooks_.restart(config, error, pending);
  }
}

}  // namespace animac
