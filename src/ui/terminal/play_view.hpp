#pragma once

#include <chrono>
#include <deque>

#include "app/live/input/key_controls.hpp"
#include "app/live/input/keyboard.hpp"
#include "app/live/live_host.hpp"
#include "ui/terminal/learn_prompt.hpp"
#include "ui/terminal/scope_pane.hpp"

namespace animac {

// The terminal view of `play`: the virtual scope, the parameters, and the keys that adjust them.
class PlayView {
 public:
  PlayView(Terminal& terminal, LiveHost& host, const ScreenSetup& scope);

  // Returns once playing has ended, or is interrupted. Any `outage_message` stays on screen.
  void run(std::string outage_message, const std::function<bool()>& is_interrupted);

 private:
  using Clock = std::chrono::steady_clock;

  const Rig& rig() const noexcept { return instance_->program().rig; }

  void sync();
  void press(int pressed);
  void highlight_bone();
  void send(const std::vector<Action>& actions);

  std::vector<Hint> hints();

  void draw();
  void draw_scope(const TextBox& box, const Values& values);
  void draw_values(const TextBox& box, const Values& values);
  void draw_bone(int row, int column, std::size_t bone, const Values& values);
  void draw_keys(const TextBox& box);
  void draw_status(int row);
  void draw_message(int row, const Values& values);
  void draw_hints(int row);
  void draw_turned(int row, ParamId turned, const Values& values);

  Terminal& terminal_;
  LiveHost& host_;
  std::shared_ptr<ProgramInstance> instance_;
  Frame frame_;  // of that instance
  std::string outage_message_;
  Selection selection_;  // as last seen
  ProgramStatus playing_;
  KeyControls key_controls_;
  std::unique_ptr<LearnPrompt> prompt_;
  KeyShortcuts shortcuts_;
  ScopePane scope_;
  bool showing_values_ = true;
  bool showing_keys_ = false;

  // For a moment after a key, the view shows what it touched.
  MessageQueue::Item message_;
  std::deque<MessageQueue::Item> troubles_;  // that wait their turn
  Clock::time_point show_message_until_;
  std::optional<ParamId> turned_;
  Clock::time_point show_turned_until_;
  Clock::time_point show_bone_until_;
};

}  // namespace animac
