#pragma once

#include <chrono>
#include <deque>
#include <mutex>

#include "app/live/input/event_sender.hpp"
#include "app/live/program_manager.hpp"

namespace animac {

// Wires the next knob that moves to a value or an action, and writes that into the map in use.
class Learner {
 public:
  // All outlive the learner. `copies` gets its events too.
  Learner(Engine& engine, Repertoire& repertoire, Bulletin& bulletin, EventQueue* copies = nullptr);

  // [any] Whether it is a target of the rig that is playing, or an action like "scene 3".
  bool can_learn(const std::string& wish) const;

  // [any] Each in turn, in place of any that were waiting.
  void want(const std::vector<std::string>& wishes);
  bool waiting() const;

  // [keeper]
  void hear(const Gesture& gesture);
  void tend();

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Control> settled_guess() const;
  void write(Control control, const std::string& wish, int port);

  Engine& engine_;
  Repertoire& repertoire_;
  Bulletin& bulletin_;
  Sender orders_;

  mutable std::mutex mutex_;
  std::deque<std::string> wishes_;
  std::vector<Gesture> heard_;
  Clock::time_point first_heard_, last_heard_;
  std::optional<Gesture> just_learned_;  // it may still be turning as the next wish comes up
  bool listening_ = false;
};

}  // namespace animac
