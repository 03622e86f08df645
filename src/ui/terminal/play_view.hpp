#pragma once

#include <chrono>
#include <deque>

#include "app/live/input/key_controls.hpp"
#include "app/live/input/keyboard.hpp"
#include "app/live/live_host.hpp"
#include "ui/terminal/learn_prompt.hpp"
#include "ui/terminal/scope_pane.hpp"

namespace animac {

// A performance in the terminal: the virtual scope, the values, and the keys that turn them.
class PlayView {
 public:
  PlayView(Terminal& terminal, Performance& performance, const ScreenSetup& scope);

  // Returns once the performance has ended, or it is interrupted. Any `absence` stays in sight.
  void run(std::string absence, const std::function<bool()>& is_interrupted);

 private:
  using Clock = std::chrono::steady_clock;

  const Rig& rig() const noexcept { return cast_->act().rig; }

  void catch_up();
  void press(int pressed);
  void point_out_bone();
  void send(const std::vector<Action>& actions);

  std::vector<Hint> hints();

  void draw();
  void draw_scope(const TextBox& box, const Values& values);
  void draw_values(const TextBox& box, const Values& values);
  void draw_bone(int row, int column, std::size_t bone, const Values& values);
  void draw_keys(const TextBox& box);
  void draw_status(int row);
  void draw_news(int row, const Values& values);
  void draw_hints(int row);
  void draw_turned(int row, ParamId turned, const Values& values);

  Terminal& terminal_;
  Performance& performance_;
  std::shared_ptr<Cast> cast_;
  Frame frame_;  // of that cast
  std::string absence_;
  Cursor cursor_;  // as last seen
  Repertoire::Status playing_;
  Hands hands_;
  std::unique_ptr<LearnPrompt> prompt_;
  Keyboard keyboard_;
  ScopePane scope_;
  bool showing_values_ = true;
  bool showing_keys_ = false;

  // For a moment after a key, the view shows what it touched.
  Bulletin::Item news_;
  std::deque<Bulletin::Item> troubles_;  // that wait their turn
  Clock::time_point show_news_until_;
  std::optional<ParamId> turned_;
  Clock::time_point show_turned_until_;
  Clock::time_point show_bone_until_;
};

}  // namespace animac
