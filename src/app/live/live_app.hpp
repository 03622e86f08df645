#pragma once

#include <memory>
#include <mutex>

#include "app/calibrate/calibration.hpp"
#include "app/live/device_watcher.hpp"
#include "app/live/recovery.hpp"

namespace animac {

// The whole lifetime of `play`: it chooses what its LiveHost plays, and on which device. While the
// audio device is missing, that is the virtual scope. For one thread.
class LiveApp {
 public:
  // `warn` receives non-fatal errors. Throws Error and UsageError.
  LiveApp(LiveConfig config, WarningSink warn, LiveHost::Ended ended, RecoveryHooks recovery = {});
  ~LiveApp();
  LiveApp(const LiveApp&) = delete;
  LiveApp& operator=(const LiveApp&) = delete;

  // Null only while calibrating, and after quitting from there.
  LiveHost* host() noexcept { return calibration_ ? nullptr : host_.get(); }
  unsigned open_count() const noexcept { return open_count_; }  // increases with each new config
  bool is_over() const noexcept;

  // Whether it has a reason to run without a view: a device, a recording, or a fixed length.
  bool runs_without_view() const;

  // The current config, with the rig that is playing and its state.
  LiveConfig config() const;
  const PlayPlan& plan() const noexcept { return plan_; }

  // Checks all that it can, fades out, and fades in on this. If it throws Error, the old config
  // keeps playing.
  void change(LiveConfig config);
  // Opens a rig, show, map, scope profile, tape or MIDI file according to its kind. Throws Error.
  void open_file(const std::string& path, std::size_t entry = 0);  // of a set list
  // Takes the tape off, and goes back to the rig, the pose and the sound that it replaced.
  void eject();

  // The message to show while the device is missing, or empty.
  std::string outage_message() const;
  bool device_is_back() const noexcept;
  // If the device is back, returns to it and resumes from the time when it was lost. A view calls
  // this often.
  void reconnect();

  // If it throws Error, playing continues as before.
  void calibrate();
  Calibration* calibration() noexcept { return calibration_.get(); }
  void end_calibration(bool resume_playing);

 private:
  struct Outage {
    std::string device;
    double time_s = 0;
    std::optional<ProcessorState::Lists>
        timeline;  // at the loss; cleared if the performer changes what plays
    bool was_recording = false;
    std::string piece;  // whose files that timeline is for
  };

  LoadedConfig load(LiveConfig config) const {
    return load_config(std::move(config), false, warn_);
  }
  void change_from_start(LiveConfig config);
  std::unique_lock<std::mutex> lock_out_threads();

  // These need that lock.
  void open(LoadedConfig loaded);
  void open_fallback(LoadedConfig loaded, std::chrono::milliseconds first_poll = {});
  void open_device(LoadedConfig loaded);
  void reopen(LiveConfig config);

  // These run on other threads too.
  LiveConfig snapshot() const;
  void end(const std::string& error);

  const WarningSink warn_;
  const LiveHost::Ended ended_;
  std::optional<PlayRequest> before_tape_;  // as it was when the tape was put on
  unsigned open_count_ = 0;
  PlayPlan plan_;

  // The next three change only under `lock_out_threads`.
  std::mutex mutex_;
  std::optional<Outage> outage_;
  LiveConfig config_;
  std::unique_ptr<LiveHost> host_;
  std::unique_ptr<Recovery> recovery_;
  std::unique_ptr<DeviceWatcher> watcher_;
  std::unique_ptr<Calibration> calibration_;
};

}  // namespace animac
