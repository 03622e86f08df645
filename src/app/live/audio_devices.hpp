#pragma once

#include "app/live/monitor_output.hpp"
#include "app/playback/play_plan.hpp"
#include "app/playback/playback.hpp"
#include "core/base/audio_feed.hpp"
#include "devices/callback_gate.hpp"
#include "devices/sound/device_input_stream.hpp"

namespace animac {

// Once the scope's card has gone, "default" leads to the loudspeakers. So if the plan has such an
// alias, this gives the request the card's own name and the saved settings, and returns true.
bool pin_card(PlayRequest& request, const PlayPlan& plan, const OutputTarget& output_target);

// The audio devices that a plan resolves to, and their output set-up. It does not open the
// scope's outputs itself.
class AudioDevices {
 public:
  using Listener = std::function<void(std::span<const float>)>;

  // Unless the plan has a routing, the virtual scope's is chosen to suit the program. Throws Error.
  AudioDevices(const PlayPlan& plan, const Program& program);

  // Whether the plan can play on these devices as they are open. If so, this takes its profile.
  bool reuse_for(const PlayPlan& plan, const Program& program);

  const OutputTarget& output_target() const noexcept { return output_target_; }
  const OutputSetup& output() const noexcept { return output_; }
  MonitorOutput* monitor_output() noexcept { return monitor_output_.get(); }  // or null
  std::vector<AudioDevice> output_cards() const;
  // The engine's rate, if sound is routed to any output.
  std::optional<int> playback_rate_hz() const noexcept {
    return sound_output_rate(output_, monitor_output_ != nullptr);
  }

  int input_count() const noexcept { return input_device_.inputs; }
  int input_rate_hz() const noexcept { return input_rate_hz_; }
  // Both are null if there are no inputs. The second has the first two, for the audience.
  AudioFeed* inputs() noexcept { return feed_.get(); }
  DriftResampler* monitor_inputs() noexcept { return resampler_.get(); }
  // Call only once something needs the inputs. Before `open_monitor`, those of a card that also
  // plays are left to start in its outputs' stream. Later they get their own, since reopening that
  // one would park the beam. Throws Error.
  void open_inputs();
  // Opens any monitor, unless it is open, and returns its latency. Throws Error.
  double open_monitor();
  // For the scope's stream, after `open_monitor`.
  DuplexInputs scope_inputs() { return duplex_inputs(InputStream::scope); }
  // Sends the inputs to those of the two that `ports` has, and to `listener`, which must not block.
  void connect_inputs(const EnginePorts& ports, Listener listener);
  void disconnect_inputs() noexcept { input_gate_.close(); }

  // The name of a monitor or input device that has stopped since the last call. Call it often.
  std::optional<std::string> take_stopped_device();

  void close() noexcept;

 private:
  enum class InputStream { own, scope, monitor };

  DuplexInputs duplex_inputs(InputStream stream);
  void find_loudspeakers(const AudioSystem& sound, const std::string& name);
  void find_inputs(const AudioSystem& sound, const PlayPlan& plan);
  void receive(std::span<const float> samples) noexcept;

  const PlayPlan plan_;
  std::atomic<bool> has_lost_device_{false};
  std::optional<AudioSystem> sound_;
  OutputTarget output_target_;
  OutputSetup output_;
  std::unique_ptr<MonitorOutput> monitor_output_;
  AudioDevice input_device_;
  int input_rate_hz_ = 0;
  InputStream input_stream_ = InputStream::own;
  bool has_opened_inputs_ = false;
  bool has_opened_outputs_ = false;
  std::unique_ptr<AudioFeed> feed_;
  std::unique_ptr<DriftResampler> resampler_;
  Watchdog input_watchdog_;
  CallbackGate input_gate_;  // guards the next two
  EnginePorts ports_;
  Listener listener_;
  std::optional<DeviceInputStream> input_;
};

}  // namespace animac
