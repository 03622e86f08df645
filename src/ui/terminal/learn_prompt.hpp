#pragma once

#include <string>

#include "app/live/input/midi_learn.hpp"
#include "ui/terminal/terminal.hpp"

namespace animac {

// The prompt on which the performer chooses a knob's target. MIDI learn is armed for whatever it
// currently names.
class LearnPrompt {
 public:
  // Both outlive the prompt.
  LearnPrompt(MidiLearn& midi_learn, const ParamTable& params, ParamId first);
  ~LearnPrompt() { midi_learn_.set_targets({}); }

  void press(int pressed);
  bool is_typing() const noexcept { return typed_; }
  bool finished() const { return armed_ && !midi_learn_.waiting(); }
  void draw(Terminal& terminal, int row) const;

 private:
  void show(std::string learn_target);

  MidiLearn& midi_learn_;
  std::vector<std::string> choices_;
  std::size_t choice_;
  std::string learn_target_;
  bool typed_ = false;
  bool armed_ = false;
};

}  // namespace animac
