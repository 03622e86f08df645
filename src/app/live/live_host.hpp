#pragma once

#include <atomic>

#include "app/live/audio_devices.hpp"
#include "app/live/beam_recorder.hpp"
#include "app/live/input/midi_learn.hpp"
#include "app/live/input/osc_dispatcher.hpp"
#include "app/live/state_tracker.hpp"
#include "devices/joysticks.hpp"
#include "devices/midi/hub.hpp"
#include "tape/stream/tape_machine.hpp"

namespace animac {

// Runs an engine live, with the audio device or clock that drives it and all its controllers. A
// periodic thread does the housekeeping that the audio thread must not do and a view might not. A
// disk thread reads and writes sound and tapes, so that a reload never delays them.
class LiveHost {
 public:
  // Called on another thread once every device is closed. The error is empty after a clean end.
  using Ended = std::function<void(const std::string& error)>;

  // [control] `first` is what `request` loads. Opens the audio device last, when nothing else can
  // fail, and fades in. Throws Error.
  LiveHost(const ProgramRequest& request, const LoadedProgram& first, const PlayPlan& plan,
           Ended ended = {});

  // [any]
  std::shared_ptr<ProgramInstance> instance() { return engine_.instance(); }
  const OutputSetup& setup() const noexcept { return engine_.setup(); }
  const MidiHub& midi() const noexcept { return midi_; }
  const OscInput* osc() const noexcept { return osc_.get(); }
  ProgramManager& programs() noexcept { return programs_; }
  std::filesystem::path last_take() const { return machine_.last_take(); }
  bool has_unheard_sound() const noexcept { return has_unheard_sound_; }  // no output carries it
  MidiLearn& midi_learn() noexcept { return midi_learn_; }
  MessageQueue& messages() noexcept { return messages_; }
  Playback& playback() noexcept { return playback_; }

  // [any] The frame that one of its instances is drawing. With state tracking on, use this and not
  // the instance's own `watch`, which is for one thread.
  Frame frame_of(ProgramInstance& instance);

  // [any] The current state. Only if the plan enables state tracking.
  SavedState saved_state();

  // [control] Takes effect at the next frame. Parameter ids are those of `instance`.
  void send(const Action& action, const ProgramInstance& instance) noexcept {
    ui_sender_.push(Event{engine_.now(), action, instance.generation()});
  }

  // [view] For a view that edits the rig itself. Until the first call, key frames are written to
  // the rig's file.
  std::vector<KeyframeRequest> take_keyframe_requests();

 private:
  TapeMachine::Setup machine_setup(const PlayPlan& plan, const Program& program) const;
  EnginePorts engine_ports(const PlayPlan& plan);
  std::unique_ptr<StateTracker> make_tracker(const PlayPlan& plan, const Program& program);
  EventQueue* add_copies() { return tracker_ ? &tracker_->add_queue() : nullptr; }
  EventSender add_sender() { return {engine_.add_sender(), add_copies()}; }
  std::unique_ptr<BeamRecorder> record_beam(const PlayPlan& plan);
  MidiHub::Hooks midi_hooks(const PlayPlan& plan);
  std::unique_ptr<OscInput> open_osc(const PlayPlan& plan);
  std::function<void()> prepare(const PlayPlan& plan);
  Playback::Hooks hooks(Ended ended);
  void open_inputs();
  void open_joysticks();
  void follow();
  void housekeeping();
  void service_disk();
  void handle_notifications();
  void save_keyframe(KeyframeRequest press);

  // In construction order; each outlives the members that depend on it.
  MessageQueue messages_;
  BackingTracks backing_;
  AudioDevices devices_;
  TapeMachine machine_;
  // The inputs feed the tape machine, so they must close before it is destroyed, even if the output
  // never opens.
  std::unique_ptr<AudioDevices, void (*)(AudioDevices*)> close_guard_{
      &devices_, [](AudioDevices* devices) { devices->close(); }};
  Queue<Notification> notifications_{std::size_t{1} << 16U};
  Processor engine_;
  std::mutex frames_mutex_;
  std::unique_ptr<StateTracker> tracker_;  // or null
  EventSender ui_sender_;
  EventSender joystick_sender_;
  EventSender periodic_sender_;
  ProgramManager programs_;
  MidiLearn midi_learn_;
  OscDispatcher osc_dispatcher_;
  std::unique_ptr<OscInput> osc_;
  MidiHub midi_;
  std::unique_ptr<BeamRecorder> beam_;

  const bool has_unheard_sound_;

  // Periodic thread only.
  std::unique_ptr<Joysticks> joysticks_;  // opened on first use
  std::vector<ParamValue> stored_;
  std::mutex keys_mutex_;
  std::optional<std::vector<KeyframeRequest>> keyframe_requests_;
  bool inputs_decided_;  // opened, not needed, or reported missing
  int rounds_ = 0;

  double monitor_latency_s_ = 0;
  std::atomic<bool> started_{false};  // no recording starts unless the device opens
  PeriodicThread periodic_thread_;
  PeriodicThread disk_thread_;
  PeriodicThread tracker_thread_;
  Playback playback_;
};

}  // namespace animac
