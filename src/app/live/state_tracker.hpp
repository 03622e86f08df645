#pragma once

#include <deque>
#include <mutex>

#include "app/live/input/event_sender.hpp"
#include "app/playback/saved_state.hpp"
#include "core/engine/processor.hpp"

namespace animac {

// Tracks which parameters controllers override, so that the state can be saved at any time. A frame
// holds only each parameter's final value, so this replays copies of the events on its own
// ControlEngine, at no cost to the audio thread.
class StateTracker {
 public:
  // [stopped] `engine` must outlive this.
  explicit StateTracker(Processor& engine);

  // [stopped] Adds a queue for copies of one thread's events.
  EventQueue& add_queue();

  // [stopped] Runs a new engine, made with `restore_program`, through the first frame of the
  // restore.
  void restore(const SavedState& saved_state, const Program& program);

  // [any but audio] Catches up to this frame of that instance. Call it many times a second.
  void follow(std::shared_ptr<ProgramInstance> instance, Frame frame);

  // [any but audio] The state as of that frame.
  SavedState saved_state() const;

 private:
  // An offset restored by a nudge. It came from a knob, so it is cancelled when that knob moves and
  // adds its own.
  struct RestoredOffset {
    ParamId id;
    float amount;
    unsigned change_count, clear_count;  // the override's counters, as last seen
  };

  void change_instance(std::shared_ptr<ProgramInstance> instance);
  void play(Event event);
  void track_offset(const Nudge& nudge);
  void cancel_offsets(bool by_knob);
  std::vector<SavedState::Override> overridden() const;

  Processor& engine_;
  const double clock_hz_;
  std::deque<EventQueue> queues_;
  EventSender sender_;

  mutable std::mutex mutex_;
  std::shared_ptr<ProgramInstance> instance_;
  std::unique_ptr<ControlEngine> control_engine_;
  std::uint32_t last_generation_ = 0;
  std::vector<std::optional<ParamId>> new_ids_;  // for that generation's parameters
  Frame frame_;
  Values values_;
  std::vector<RestoredOffset> offsets_;
};

}  // namespace animac
