#pragma once

#include <deque>
#include <mutex>

#include "app/live/input/event_sender.hpp"
#include "app/playback/saved_state.hpp"
#include "core/engine/engine.hpp"

namespace animac {

// Follows a performance, so as to say at any moment where it has got to. A frame shows only the sum
// of all that moves a value, so it plays copies of the events on a desk of its own, which tells the
// hands from the rest and costs the audio thread nothing.
class StateTracker {
 public:
  // [stopped] `engine` outlives it.
  explicit StateTracker(Engine& engine);

  // [stopped] For the copies of one thread's events.
  EventQueue& add_queue();

  // [stopped] Takes a new engine, whose act is the opening one, through the bookmark's first frame.
  void restore(const SavedState& saved_state, const Program& program);

  // [any but audio] Catches up with this frame of that cast. Call it many times a second.
  void follow(std::shared_ptr<ProgramInstance> instance, Frame frame);

  // [any but audio] As of that frame.
  SavedState saved_state() const;

 private:
  // An offset that was put back by a nudge. It came from a knob, which will now add its own.
  struct RestoredOffset {
    ParamId id;
    float amount;
    unsigned change_count, clear_count;  // its strip's, as last seen
  };

  void change_instance(std::shared_ptr<ProgramInstance> instance);
  void play(Event event);
  void track_offset(const Nudge& nudge);
  void cancel_offsets(bool by_knob);
  std::vector<SavedState::Override> overridden() const;

  Engine& engine_;
  const double clock_hz_;
  std::deque<EventQueue> queues_;
  EventSender sender_;

  mutable std::mutex mutex_;
  std::shared_ptr<ProgramInstance> instance_;
  std::unique_ptr<ControlEngine> control_engine_;
  std::uint32_t last_generation_ = 0;
  std::vector<std::optional<ParamId>> new_ids_;  // of that edition's values
  Frame frame_;
  Values values_;
  std::vector<RestoredOffset> offsets_;
};

}  // namespace animac
