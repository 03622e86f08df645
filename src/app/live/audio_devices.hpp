#pragma once

#include "app/live/monitor_output.hpp"
#include "app/playback/play_plan.hpp"
#include "app/playback/playback.hpp"
#include "core/base/audio_feed.hpp"
#include "devices/sound/device_input_stream.hpp"

namespace animac {

// Once the scope's card has gone, "default" leads to the loudspeakers. So if the plan has such an
// alias, this gives the request the card's own name and what the saved set-up added, and says so.
bool pin_card(PlayRequest& request, const PlayPlan& plan, const OutputTarget& output_target);

// The sound cards that a plan comes to, and what will be sent to them. It opens no output itself.
class AudioDevices {
 public:
  using Listener = std::function<void(std::span<const float>)>;

  // The virtual scope's channels suit the act, unless the plan has any. Throws Error.
  AudioDevices(const PlayPlan& plan, const Program& program);

  const OutputTarget& output_target() const noexcept { return output_target_; }
  const OutputSetup& output() const noexcept { return output_; }
  MonitorOutput* monitor_output() noexcept { return monitor_output_.get(); }  // or null
  // The engine's rate, if any sound will be heard.
  std::optional<int> playback_rate_hz() const noexcept {
    return sound_output_rate(output_, monitor_output_ != nullptr);
  }

  int input_count() const noexcept { return input_device_.inputs; }
  int input_rate_hz() const noexcept { return input_rate_hz_; }
  // These are null if there are no inputs. Asking for the second passes the first two on to it.
  AudioFeed* inputs() noexcept { return feed_.get(); }
  DriftResampler* monitor_inputs();
  // Starts them, which is left until something listens. `listener` must not wait. Throws Error.
  void open_inputs(Listener listener);

  // The name of a card for sound, in or out, that has stopped since the last call. Call it often.
  std::optional<std::string> take_stopped_device();

  void close() noexcept;

 private:
  void find_loudspeakers(const AudioSystem& sound, const std::string& name);
  void find_inputs(const AudioSystem& sound, const PlayPlan& plan);

  std::optional<AudioSystem> sound_;
  OutputTarget output_target_;
  OutputSetup output_;
  std::unique_ptr<MonitorOutput> monitor_output_;
  AudioDevice input_device_;
  int input_rate_hz_ = 0;
  std::unique_ptr<AudioFeed> feed_;
  std::unique_ptr<DriftResampler> resampler_;
  Watchdog input_watchdog_;
  std::optional<DeviceInputStream> input_;
};

}  // namespace animac
