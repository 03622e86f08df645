#pragma once

#include <deque>
#include <mutex>

#include "core/engine/engine.hpp"
#include "app/live/input/event_sender.hpp"
#include "app/playback/saved_state.hpp"

namespace animac {

// Follows a performance, so as to say at any moment where it has got to. A frame shows only the sum
// of all that moves a value, so it plays copies of the events on a desk of its own, which tells the
// hands from the rest and costs the audio thread nothing.
class Prompter {
 public:
  // [stopped] `engine` outlives it.
  explicit Prompter(Engine& engine);

  // [stopped] For the copies of one thread's events.
  EventQueue& add_queue();

  // [stopped] Takes a new engine, whose act is the opening one, through the bookmark's first frame.
  void open_at(const Bookmark& bookmark, const Act& act);

  // [any but audio] Catches up with this frame of that cast. Call it many times a second.
  void follow(std::shared_ptr<Cast> cast, Frame frame);

  // [any but audio] As of that frame.
  Bookmark bookmark() const;

 private:
  // An offset that was put back by a nudge. It came from a knob, which will now add its own.
  struct Loan {
    ParamId id;
    float amount;
    unsigned moves, clearings;  // its strip's, as last seen
  };

  void change_cast(std::shared_ptr<Cast> cast);
  void play(Event event);
  void lend(const Nudge& nudge);
  void settle_loans(bool by_knob);
  std::vector<Bookmark::Hand> hands() const;

  Engine& engine_;
  const double clock_hz_;
  std::deque<EventQueue> queues_;
  Sender sender_;

  mutable std::mutex mutex_;
  std::shared_ptr<Cast> cast_;
  std::unique_ptr<Desk> desk_;
  std::uint32_t last_edition_ = 0;
  std::vector<std::optional<ParamId>> new_ids_;  // of that edition's values
  Frame frame_;
  Values values_;
  std::vector<Loan> loans_;
};

}  // namespace animac
