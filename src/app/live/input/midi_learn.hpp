#pragma once

#include <chrono>
#include <deque>
#include <mutex>

#include "app/live/input/event_sender.hpp"
#include "app/live/program_manager.hpp"

namespace animac {

// Wires the next knob that moves to a value or an action, and writes that into the map in use.
class MidiLearn {
 public:
  // All outlive the learner. `copies` gets its events too.
  MidiLearn(Engine& engine, ProgramManager& programs, MessageQueue& messages,
            EventQueue* copies = nullptr);

  // [any] Whether it is a target of the rig that is playing, or an action like "scene 3".
  bool can_learn(const std::string& learn_target) const;

  // [any] Each in turn, in place of any that were waiting.
  void set_targets(const std::vector<std::string>& targets);
  bool waiting() const;

  // [keeper]
  void receive(const ControlInput& input);
  void service();

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Control> settled_guess() const;
  void write(Control control, const std::string& learn_target, int port);

  Engine& engine_;
  ProgramManager& programs_;
  MessageQueue& messages_;
  EventSender sender_;

  mutable std::mutex mutex_;
  std::deque<std::string> targets_;
  std::vector<ControlInput> inputs_;
  Clock::time_point first_input_time_, last_input_time_;
  std::optional<ControlInput> just_learned_;  // it may still be turning as the next wish comes up
  bool listening_ = false;
};

}  // namespace animac
