#include "app/live/device_watcher.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/text.hpp"
#include "devices/sound/audio_system.hpp"
#include "platform/child_process.hpp"
#include "platform/restart.hpp"

namespace animac {

std::string probe_device(const PlayPlan& plan) {
  if (!plan.device) throw UsageError("--probe needs a card", "give --device NAME");
  const AudioSystem sound;
  const AudioDevice& device = find_device(sound.devices(), *plan.device);
  const int channels = plan.routing.value_or(default_routing(device.outputs)).channels();
  return fmt::format("{} is there, with {} outputs at up to {} Hz", device.full_name(),
                     device.outputs, sound.choose_rate_hz(device, channels, std::nullopt));
}

DeviceWatcher::DeviceWatcher(const PlayPlan& plan, MessageQueue& messages,
                             std::chrono::milliseconds delay)
    : command_{restart_executable().string(), "play", "--probe",
               "--device=" + plan.device.value_or(""),
               "--channels=" + to_string(plan.routing.value_or(default_routing(2)))},
      messages_(messages),
      due_(std::chrono::steady_clock::now() + delay),
      thread_([this] { poll(); }) {}

void DeviceWatcher::poll() {
  constexpr std::chrono::milliseconds pause{400};
  if (found_ || std::chrono::steady_clock::now() < due_) return;
  std::string reason;
  try {
    ChildProcess probe(command_);
    const int status = probe.finish([this] {
      if (stopping_) throw std::runtime_error("");
    });
    if (status == 0) {
      // The MIDI hub tries a JACK server once a second, and two clients must not open at once.
      if (probe.output_tail(1000).find("[JACK]") != std::string::npos)
        std::this_thread::sleep_for(std::chrono::milliseconds(1400));
      found_ = true;
      return;
    }
    const std::string said = probe.output_tail(1000);
    const std::string_view lines = trimmed(said);  // any warnings come first
    reason = lines.substr(lines.rfind('\n') + 1);
  } catch (const std::exception& error) {
    reason = error.what();
  }
  due_ = std::chrono::steady_clock::now() + pause;
  if (!reason.empty() && std::exchange(reason_, reason) != reason) messages_.warn(reason);
}

}  // namespace animac
