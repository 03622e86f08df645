#include "app/live/realtime_setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "platform/realtime.hpp"

namespace animac {

void RealtimeSetup::service(LiveHost& host) {
  const Playback& playback = host.playback();
  if (!playback.output_target().device) return;
  if (const std::shared_ptr<ProgramInstance> instance = host.instance();
      instance != locked_.lock()) {
    locked_ = instance;
    has_memory_ = lock_memory();
  }
  if (playback.status().played_s < 1 || !std::exchange(reports_, false)) return;

  if (const auto& card = playback.output_target().device; card && card->resamples) {
    host.messages().warn(
        fmt::format("\"{}\" is shared, so other sounds and its volume change the picture, {}",
                    card->name, card->remedy));
  }
  std::vector<std::string_view> refused;
  std::vector<std::string_view> limits;
  if (!playback.has_priority()) {
    refused.emplace_back("real-time priority");
    limits.emplace_back("rtprio 95");
  }
  if (!has_memory_) {
    refused.emplace_back("locked memory");
    limits.emplace_back("memlock unlimited");
  }
  std::vector<std::string> lines;
  if (!refused.empty()) {
    lines.push_back(fmt::format("playing without {}, give your user {} in /etc/security/limits.d",
                                fmt::join(refused, " or "), fmt::join(limits, " and ")));
  }
  if (!wake_lock_.is_held())
    lines.emplace_back("the computer could not be kept awake, turn its sleep off for the show");
  if (!lines.empty()) host.messages().info(fmt::format("{}", fmt::join(lines, "\n")));
}

}  // namespace animac
