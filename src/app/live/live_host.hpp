#pragma once

#include <atomic>

#include "app/live/live_config.hpp"
#include "app/live/live_media.hpp"
#include "app/live/notification_handler.hpp"
#include "app/live/pausable_output.hpp"
#include "app/live/trackers.hpp"

namespace animac {

// Runs one processor live. Its controllers last as long as it does, its audio devices until a
// config needs others, and its media until the next config. A periodic thread does the housekeeping
// that the audio thread must not do and a view might not. A disk thread reads and writes the media,
// so that a reload never delays them.
class LiveHost {
 public:
  // Called on another thread once every device is closed. The error is empty after a clean end.
  using Ended = std::function<void(const std::string& error)>;

  // [control] Opens the audio output last, when nothing else can fail, and fades in. Throws Error.
  explicit LiveHost(const LoadedConfig& loaded, Ended ended = {});

  // [control] Fades out, and in again on another config. If it throws Error, nothing plays until
  // the next call.
  void change(const LoadedConfig& loaded);
  // [control] Fades out, and frees the audio devices until the next `change`.
  void close_audio();

  // [any]
  std::shared_ptr<ProgramInstance> instance() { return processor_.instance(); }
  Frame frame_of(ProgramInstance& instance) { return processor_.frame_of(instance); }
  ProcessorState save() { return processor_.save(); }
  const MidiHub& midi() noexcept { return controllers_.midi(); }
  const OscInput* osc() const noexcept { return controllers_.osc(); }
  MidiLearn& midi_learn() noexcept { return controllers_.midi_learn(); }
  Trackers& trackers() noexcept { return trackers_; }
  ProgramManager& programs() noexcept { return programs_; }
  MessageQueue& messages() noexcept { return messages_; }
  bool has_ended() const noexcept { return phase_ == Phase::ended; }

  // [any, but not during `change`]
  const OutputSetup& setup() const noexcept { return devices_->output(); }
  std::vector<AudioDevice> output_cards() const { return devices_->output_cards(); }
  Playback& playback() noexcept { return *playback_; }
  double played_s() const noexcept {
    return playback_->status().played_s - changed_at_s_;
  }  // of this config
  std::filesystem::path last_take() const { return media_->machine().last_take(); }
  bool has_sound() const noexcept { return media_->has_sound(); }  // of its own, or a tape's
  bool lacks_sound_output() const noexcept {
    return setup().slow == 1 && !devices_->playback_rate_hz();
  }

  // [control] A PlayNote takes effect at once, and all else at the next frame. Parameter ids are
  // those of `instance`.
  void send(const Action& action, const ProgramInstance& instance) noexcept {
    sender_.push(Event{processor_.now(), action, instance.generation()});
  }

  // [view]
  std::vector<KeyframeRequest> take_keyframe_requests() {
    return notifications_.take_keyframe_requests();
  }

 private:
  // Whoever takes it out of `open` decides what the end of the output stream means.
  enum class Phase { closed, open, ended };

  void start(const LoadedConfig& loaded, ProcessorState state);
  void open_output(const PlayPlan& plan, const DuplexInputs& inputs);
  void stop_media();
  void end(const std::string& error);
  void open_inputs();
  void update_latency() noexcept;
  void housekeeping();

  // Each outlives the members that depend on it.
  const Ended ended_;
  MessageQueue messages_;
  Trackers trackers_;
  std::unique_ptr<LiveMedia> media_;
  std::unique_ptr<AudioDevices> devices_;
  Processor audio_processor_;  // for the audio thread; all others use `processor_`
  SharedProcessor processor_{audio_processor_};
  EventQueue& sender_ = processor_.add_sender();
  ProgramManager programs_;
  Controllers controllers_;
  NotificationHandler notifications_{processor_, programs_, controllers_};

  // The periodic thread's, while it runs.
  bool inputs_decided_ = false;  // opened, not needed, or reported missing
  unsigned rounds_ = 0;

  std::atomic<double> round_trip_s_{0};  // of a performer's response, but for the lead
  std::atomic<Phase> phase_{Phase::closed};
  std::mutex change_mutex_;  // keeps `end` from running during a change
  double changed_at_s_ = 0;
  std::optional<PeriodicThread> periodic_thread_;
  std::optional<PeriodicThread> disk_thread_;
  std::unique_ptr<PausableOutput> output_;
  std::unique_ptr<Playback> playback_;
};

}  // namespace animac
