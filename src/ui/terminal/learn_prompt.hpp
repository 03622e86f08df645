#pragma once

#include <string>

#include "app/live/input/midi_learn.hpp"
#include "ui/terminal/terminal.hpp"

namespace animac {

// The line on which the performer chooses what a knob is to play. The learner is armed for
// whatever it names at the moment.
class LearnPrompt {
 public:
  // Both outlive the prompt.
  LearnPrompt(Learner& learner, const ParamTable& params, ParamId first);
  ~LearnPrompt() { learner_.want({}); }

  void press(int pressed);
  bool is_typing() const noexcept { return typed_; }
  bool finished() const { return armed_ && !learner_.waiting(); }
  void draw(Terminal& terminal, int row) const;

 private:
  void show(std::string wish);

  Learner& learner_;
  std::vector<std::string> choices_;
  std::size_t choice_;
  std::string wish_;
  bool typed_ = false;
  bool armed_ = false;
};

}  // namespace animac
