#pragma once

#include <atomic>

#include "devices/joysticks.hpp"
#include "devices/midi/hub.hpp"
#include "app/live/input/midi_learn.hpp"
#include "app/live/input/osc_dispatcher.hpp"
#include "app/live/beam_recorder.hpp"
#include "app/live/state_tracker.hpp"
#include "app/live/audio_devices.hpp"
#include "tape/stream/tape_machine.hpp"

namespace animac {

// A show, live: the engine, the card or clock that pulls from it, and all that plays it. A thread
// of its own, the keeper, does the chores that the audio thread may not and a view might not.
// Another reads and writes the sound and the tapes, so that no reload holds those up.
class Performance {
 public:
  // Called on another thread once every device is closed. The fault is empty after a clean end.
  using Ended = std::function<void(const std::string& fault)>;

  // [control] `first` is what `request` loads. Opens the card last, when nothing else can go wrong,
  // and fades in. Throws Error.
  Performance(const ActRequest& request, const LoadedAct& first, const PlayPlan& plan,
              Ended ended = {});

  // [any]
  std::shared_ptr<Cast> cast() { return engine_.cast(); }
  const OutputSetup& setup() const noexcept { return engine_.setup(); }
  const MidiHub& midi() const noexcept { return midi_; }
  const OscInput* osc() const noexcept { return osc_.get(); }
  Repertoire& repertoire() noexcept { return repertoire_; }
  std::filesystem::path last_take() const { return machine_.last_take(); }
  bool has_unheard_sound() const noexcept { return has_unheard_sound_; }  // no output carries it
  Learner& learner() noexcept { return learner_; }
  Bulletin& bulletin() noexcept { return bulletin_; }
  Playback& playback() noexcept { return playback_; }

  // [any] The frame that a cast of its is drawing. While it is followed, the cast's own `watch` is
  // not safe, as that is for one thread.
  Frame frame_of(Cast& cast);

  // [any] Where it has got to. Only if its plan has it followed.
  Bookmark bookmark();

  // [control] Takes effect at the next frame. Its value is one of that cast's.
  void send(const Action& action, const Cast& cast) noexcept {
    hand_.push(Event{engine_.now(), action, cast.edition()});
  }

  // [view] For a view that edits the rig itself. Until it first asks, keys go to the rig's file.
  std::vector<KeyPress> take_key_presses();

 private:
  TapeMachine::Setup machine_setup(const PlayPlan& plan, const Act& act) const;
  Feeds feeds(const PlayPlan& plan);
  std::unique_ptr<Prompter> open_prompter(const PlayPlan& plan, const Act& act);
  EventQueue* add_copies() { return prompter_ ? &prompter_->add_queue() : nullptr; }
  Sender add_sender() { return {engine_.add_sender(), add_copies()}; }
  std::unique_ptr<BeamRecorder> record_beam(const PlayPlan& plan);
  MidiHub::Hooks midi_hooks(const PlayPlan& plan);
  std::unique_ptr<OscInput> open_osc(const PlayPlan& plan);
  std::function<void()> prepare(const PlayPlan& plan);
  Playback::Hooks hooks(Ended ended);
  void open_inputs();
  void open_joysticks();
  void follow();
  void keep_house();
  void tend_disk();
  void take_notices();
  void keep_key(KeyPress press);

  // In the order in which they must start; each outlives all that feeds on it.
  Bulletin bulletin_;
  Accompaniment accompaniment_;
  Venue venue_;
  TapeMachine machine_;
  // The inputs feed the machine, so they close before it goes, even if the card never opens.
  std::unique_ptr<Venue, void (*)(Venue*)> closes_{&venue_, [](Venue* venue) { venue->close(); }};
  Queue<Notice> notices_{std::size_t{1} << 16U};
  Engine engine_;
  std::mutex frames_mutex_;
  std::unique_ptr<Prompter> prompter_;  // or null
  Sender hand_;
  Sender thumbs_;
  Sender keeper_hand_;
  Repertoire repertoire_;
  Learner learner_;
  OscDesk osc_desk_;
  std::unique_ptr<OscInput> osc_;
  MidiHub midi_;
  std::unique_ptr<BeamRecorder> beam_;

  const bool has_unheard_sound_;

  // The keeper's own.
  std::unique_ptr<Joysticks> joysticks_;  // once something wants them
  std::vector<Setting> stored_;
  std::mutex keys_mutex_;
  std::optional<std::vector<KeyPress>> key_presses_;
  bool inputs_settled_;  // they are open, or are not wanted, or it has said that there are none
  int rounds_ = 0;

  double loudspeakers_s_ = 0;         // their latency
  std::atomic<bool> started_{false};  // no recording is begun unless the card opens
  Keeper keeper_;
  Keeper disk_;
  Keeper follower_;
  Playback playback_;
};

}  // namespace animac
