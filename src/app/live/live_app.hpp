#pragma once

#include <memory>
#include <mutex>

#include "app/calibrate/calibration.hpp"
#include "app/live/device_watcher.hpp"
#include "app/live/live_host.hpp"
#include "app/live/realtime_setup.hpp"

namespace animac {

// All of one `play`: a performance, which can be closed and opened again with another card, tape or
// sound, or make way for a calibration. While its card is away, a performance on the virtual scope
// stands in. For one thread.
class LiveApp {
 public:
  enum class Start {
    fresh,
    resumed,        // if its card will not open, it is waited for
    without_device  // which has just gone
  };

  struct LiveConfig {
    PlayRequest play;
    bool is_virtual = false;  // no card is opened, whatever names one
    bool ignores_saved = false;
    Start start = Start::fresh;
  };

  // What lets a show outlive its card or its process. Both are called on other threads, with a wish
  // that has a bookmark.
  struct RecoveryHooks {
    // Twice a second, and at the end. May throw Error.
    std::function<void(const LiveConfig&)> save;
    // The card has gone, and taken PortAudio with it. Goes on in a new process, or else returns.
    std::function<void(const LiveConfig&, const std::string& error,
                       std::vector<std::string> pending_messages)>
        restart;
  };

  // `warn` hears of faults that do not stop it. `ended` hears only of the evening's end. Throws
  // Error and UsageError.
  LiveApp(LiveConfig config, std::function<void(std::span<const Diagnostic>)> warn,
          LiveHost::Ended ended, RecoveryHooks recovery = {});
  ~LiveApp();
  LiveApp(const LiveApp&) = delete;
  LiveApp& operator=(const LiveApp&) = delete;

  // Null only while calibrating.
  LiveHost* host() noexcept { return host_.get(); }
  unsigned open_count() const noexcept { return open_count_; }  // goes up with each performance
  bool is_over() const noexcept;

  // Whether anything but a view has a use for it: a card, a recording, or a set length.
  bool runs_without_view() const;

  // As things stand, with the rig that is playing.
  LiveConfig config() const;
  const PlayPlan& plan() const noexcept { return plan_; }

  // Checks all that it can, fades out, and opens anew. Throws Error, and then plays as it did.
  void change(LiveConfig config);
  // Takes a rig, a show, a map, a scope profile, a tape or a MIDI file for what it is. Throws
  // Error.
  void open_file(const std::string& path);
  // Takes the tape off, and goes back to the rig and the sound that it replaced.
  void eject();

  // What to show for as long as the card is away, or nothing.
  std::string outage_message() const;
  bool device_is_back() const noexcept;
  // Goes back to the card, if it is back, at the time when it went. A view calls this often.
  void reconnect();

  // Throws Error, and then plays as it did.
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
    std::optional<SavedState::Clock> clock;  // as it went, until the performer changes what plays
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

  // Other threads look at the evening only while a performance is open, and nothing above changes
  // then.
  std::mutex open_mutex_;
  bool is_open_ = false;
  std::unique_ptr<LiveHost> host_;
  std::unique_ptr<PeriodicThread> autosave_thread_;
  std::unique_ptr<DeviceWatcher> watcher_;
  std::unique_ptr<Calibration> calibration_;
};

}  // namespace animac
