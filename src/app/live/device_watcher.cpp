#include "app/live/device_watcher.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/text.hpp"
#include "devices/sound/audio_system.hpp"
#include "platform/child_process.hpp"
#include "platform/restart.hpp"

namespace animac {

std::string probe_card(const PlayPlan& plan) {
  if (!plan.device) throw UsageError("--probe needs a card", "give --device NAME");
  const SoundSystem sound;
  const SoundCard& card = find_card(sound.cards(), *plan.device);
  const int channels = plan.routing.value_or(default_routing(card.outputs)).channels();
  return fmt::format("{} is there, with {} outputs at up to {} Hz", card.full_name(), card.outputs,
                     sound.choose_rate_hz(card, channels, std::nullopt));
}

Lookout::Lookout(const PlayPlan& plan, Bulletin& bulletin, std::chrono::milliseconds delay)
    : command_{program_to_run().string(), "play", "--probe", "--device=" + plan.device.value_or(""),
               "--channels=" + to_string(plan.routing.value_or(default_routing(2)))},
      bulletin_(bulletin),
      due_(std::chrono::steady_clock::now() + delay),
      keeper_([this] { look(); }) {}

void Lookout::look() {
  constexpr std::chrono::milliseconds pause{400};
  if (found_ || std::chrono::steady_clock::now() < due_) return;
  std::string reason;
  try {
    ChildProcess probe(command_);
    const int status = probe.finish([this] {
      if (leaving_) throw std::runtime_error("");
    });
    if (status == 0) {
      found_ = true;
      return;
    }
    const std::string said = probe.last_words(1000);
    const std::string_view lines = trimmed(said);  // any warnings come first
    reason = lines.substr(lines.rfind('\n') + 1);
  } catch (const std::exception& error) {
    reason = error.what();
  }
  due_ = std::chrono::steady_clock::now() + pause;
  if (!reason.empty() && std::exchange(reason_, reason) != reason) bulletin_.warn(reason);
}

}  // namespace animac
