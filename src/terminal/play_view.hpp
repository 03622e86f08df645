#pragma once

#include "show/hands.hpp"
#include "show/performance.hpp"
#include "terminal/scope_pane.hpp"

namespace animac {

// A performance in the terminal: the virtual scope, the values, and the keys that turn them.
class PlayView {
 public:
  PlayView(Terminal& terminal, Performance& performance);

  // Returns once the performance has ended.
  void run();

 private:
  void press(int pressed);
  void send(const std::vector<Action>& actions);

  void draw();
  void draw_values(const Box& box, const Values& values);
  void draw_bone(int row, int column, std::size_t bone, const Values& values);
  void draw_keys(const Box& box);
  void draw_status(int row);
  void draw_hints(int row);

  Terminal& terminal_;
  Performance& performance_;
  Hands hands_;
  ScopePane scope_;
  bool fine_ = false;
  bool showing_values_ = true;
  bool showing_keys_ = false;
};

}  // namespace animac
