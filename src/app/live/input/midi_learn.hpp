#pragma once

#include <chrono>
#include <deque>
#include <mutex>

#include "app/edit/learned_map.hpp"
#include "app/live/program_manager.hpp"

namespace animac {

// Binds the next knob that moves to a parameter or an action, and writes the binding into the map
// in use.
class MidiLearn {
 public:
  // All must outlive this.
  MidiLearn(SharedProcessor& processor, ProgramManager& programs, MessageQueue& messages);

  // [any] Whether it names a parameter of the current rig, or an action like "scene 3".
  bool can_learn(const std::string& learn_target) const;

  // [any] Queues these to be learned in turn, replacing any that were waiting.
  void set_targets(const std::vector<std::string>& targets);
  bool waiting() const;

  // [any] Changes the file that learned controls go in, and plays the result. Throws Error.
  using MapChange = std::function<void(LearnedMap&, const std::filesystem::path&)>;
  void edit_map(const MapChange& change);
  bool can_undo(bool again) const;

  // [periodic]
  void receive(const ControlInput& input);
  void service();

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Control> settled_guess() const;
  void write(Control control, const std::string& learn_target, int port);

  SharedProcessor& processor_;
  ProgramManager& programs_;
  MessageQueue& messages_;
  EventQueue& sender_;

  mutable std::mutex mutex_;
  LearnedMap map_;
  std::deque<std::string> targets_;
  std::vector<ControlInput> inputs_;
  Clock::time_point first_input_time_, last_input_time_;
  std::optional<ControlInput> just_learned_;  // may still be turning when the next target comes up
  bool listening_ = false;
};

}  // namespace animac
