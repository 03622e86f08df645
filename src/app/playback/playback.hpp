#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "app/playback/tap.hpp"
#include "devices/sound/audio_system.hpp"
#include "devices/sound/output_stream.hpp"

namespace animac {

// Where samples go.
struct OutputTarget {
  std::optional<AudioDevice> device;  // none: the virtual scope, paced by a clock
  int rate_hz = 0;
  int buffer_frames = 0;  // 0 lets the driver choose

  std::string name() const { return device ? device->name : "the virtual scope"; }
};

struct PlaybackStatus {
  double played_s = 0;
  double load = 0;       // recent fraction of real time spent computing
  double mean_load = 0;  // the same since the start
  std::int64_t dropouts = 0;
  double slowest_s = 0;  // the longest that one buffer took to compute
};

// Plays a source until it is stopped, a stop signal comes, its time is up or the device fails. A
// supervisor thread handles all of these, so a stuck view cannot delay them.
class Playback {
 public:
  // These run on the supervisor thread.
  struct Hooks {
    // Asks the source to go dark. Called repeatedly until it returns true.
    std::function<bool()> darken;
    // The stream has closed. The error is empty after a clean end.
    std::function<void(const std::string& error)> ended;
  };

  // [control] Opens the output and starts. The source, and the `AudioSystem` that supplied any
  // device, must last until the end. Throws Error.
  Playback(AudioSource& source, OutputTarget output_target, Hooks hooks,
           std::optional<double> seconds = {}, const DuplexInputs& inputs = {});
  ~Playback();

  // [any]
  const OutputTarget& output_target() const noexcept { return output_target_; }
  double latency_s() const noexcept { return latency_s_; }
  PlaybackStatus status() const noexcept;
  bool playing() const noexcept { return playing_; }
  bool has_priority() const noexcept { return has_priority_; }  // true unless it was refused
  void request_stop() noexcept { stopping_ = true; }
  bool was_stopped() const noexcept;  // by request_stop or a signal

  // [view] The output samples since the last call, interleaved. Valid until the next.
  std::span<const float> take_samples() noexcept { return tap_->take(); }
  // [view] For taking them while another thread may close this.
  std::shared_ptr<Tap> tap() const noexcept { return tap_; }

  // [control] Returns once the stream has closed, for whatever reason.
  void wait();

  // [control] Fades out and closes, unless already closed. Throws Error if the device failed.
  void finish();

 private:
  void supervise();
  void watch_until(const std::function<bool()>& done);
  void publish(const StreamStats& counts);

  const OutputTarget output_target_;
  const Hooks hooks_;
  const std::optional<double> seconds_;
  const std::shared_ptr<Tap> tap_;
  std::unique_ptr<OutputStream> stream_;  // supervisor thread only, once it runs
  StreamStats load_since_;                // likewise
  std::string error_;                     // likewise
  const double latency_s_;

  std::atomic<double> played_s_{0};
  std::atomic<double> busy_s_{0};
  std::atomic<double> load_{0};
  std::atomic<double> slowest_s_{0};
  std::atomic<std::int64_t> dropouts_{0};
  std::atomic<bool> has_priority_{true};
  std::atomic<bool> stopping_{false};
  std::atomic<bool> playing_{true};
  std::thread supervisor_;
};

}  // namespace animac
