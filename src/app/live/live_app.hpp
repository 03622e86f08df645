#pragma once

#include <memory>
#include <mutex>

#include "app/calibrate/calibration.hpp"
#include "app/live/device_watcher.hpp"
#include "app/live/live_host.hpp"
#include "app/live/realtime_setup.hpp"

namespace animac {

// The whole lifetime of `play`. It owns a LiveHost, which can be closed and reopened with another
// device, tape or sound, or be replaced by a calibration. While the audio device is missing, a host
// on the virtual scope plays instead. For one thread.
class LiveApp {
 public:
  enum class Start {
    fresh,
    resumed,        // waits for the device if it will not open
    without_device  // the device has just been lost
  };

  struct LiveConfig {
    PlayRequest play;
    bool is_virtual = false;  // open no audio device, even if one is named
    bool ignores_saved = false;
    Start start = Start::fresh;
  };

  // Callbacks that let a show survive the loss of its device or its process. Both are called on
  // other threads, with a config that includes the saved state.
  struct RecoveryHooks {
    // Called twice a second, and at the end. May throw Error.
    std::function<void(const LiveConfig&)> save;
    // Called when the device is lost, which leaves PortAudio unusable. Continues in a new process,
    // or else returns.
    std::function<void(const LiveConfig&, const std::string& error,
                       std::vector<std::string> pending_messages)>
        restart;
  };

  // `warn` receives non-fatal errors. `ended` is called only at the final end, not on reopening.
  // Throws Error and UsageError.
  LiveApp(LiveConfig config, std::function<void(std::span<const Diagnostic>)> warn,
          LiveHost::Ended ended, RecoveryHooks recovery = {});
  ~LiveApp();
  LiveApp(const LiveApp&) = delete;
  LiveApp& operator=(const LiveApp&) = delete;

  // Null only while calibrating.
  LiveHost* host() noexcept { return host_.get(); }
  unsigned open_count() const noexcept { return open_count_; }  // increases with each new host
  bool is_over() const noexcept;

  // Whether it has a reason to run without a view: a device, a recording, or a fixed length.
  bool runs_without_view() const;

  // The current config, with the rig that is playing.
  LiveConfig config() const;
  const PlayPlan& plan() const noexcept { return plan_; }

  // Checks all that it can, fades out, and reopens. If it throws Error, the old config keeps
  // playing.
  void change(LiveConfig config);
  // Opens a rig, show, map, scope profile, tape or MIDI file according to its kind. Throws Error.
  void open_file(const std::string& path);
  // Takes the tape off, and goes back to the rig and the sound that it replaced.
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
  struct Prepared {
    LiveConfig config;
    LoadedProgram first;
    PlayPlan plan;
    std::vector<std::string> troubles;  // that it has got round
  };

  struct Outage {
    std::string device;
    double time_s = 0;
    std::optional<SavedState::Clock>
        clock;  // at the loss; cleared if the performer changes what plays
  };

  Prepared prepare(LiveConfig config, bool warns = true) const;
  void put_on_tape(const std::string& path, PlayRequest& play) const;
  void open(Prepared prepared);
  void open_fallback(Prepared prepared, std::chrono::milliseconds first_poll = {});
  void close();
  void reopen(LiveConfig config);
  void open_device(Prepared prepared);

  // These run on other threads too.
  LiveConfig snapshot() const;
  void save_state();
  void restart(const std::string& error);
  void end(const std::string& error);

  std::function<void(std::span<const Diagnostic>)> warn_;
  LiveHost::Ended ended_;
  const RecoveryHooks recovery_;
  std::optional<RealtimeSetup> realtime_;
  std::optional<Outage> outage_;
  LiveConfig config_;
  PlayPlan plan_;
  std::optional<PlayRequest> before_tape_;   // as it was when the tape was put on
  std::vector<MessageQueue::Item> reports_;  // that a closed performance has left untold
  unsigned open_count_ = 0;
  bool save_is_failing_ = false;

  // Other threads use this object only while a host is open, and the members above do not change
  // then.
  std::mutex open_mutex_;
  bool is_open_ = false;
  std::unique_ptr<LiveHost> host_;
  std::unique_ptr<PeriodicThread> autosave_thread_;
  std::unique_ptr<DeviceWatcher> watcher_;
  std::unique_ptr<Calibration> calibration_;
};

}  // namespace animac
