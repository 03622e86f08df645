#include "ui/terminal/learn_prompt.hpp"

#include <algorithm>
#include <utility>

namespace animac {

LearnPrompt::LearnPrompt(MidiLearn& midi_learn, const ParamTable& params, ParamId first)
    : midi_learn_(midi_learn), choice_(0) {
  for (ParamId id = 0; id < params.size(); ++id) {
    if (id == first) choice_ = choices_.size();
    if (!params.spec(id).is_note()) choices_.push_back(params.path(id));
  }
  for (std::size_t i = 0; i < command_words.size(); ++i) {
    const std::string learn_target =
        std::string(command_words[i]) + (takes_number(static_cast<CommandType>(i)) ? " 1" : "");
    if (midi_learn_.can_learn(learn_target)) choices_.push_back(learn_target);
  }
  show(choices_[choice_]);
}

void LearnPrompt::show(std::string learn_target) {
  learn_target_ = std::move(learn_target);
  armed_ = midi_learn_.can_learn(learn_target_);
  midi_learn_.set_targets(armed_ ? std::vector{learn_target_} : std::vector<std::string>{});
}

void LearnPrompt::press(int pressed) {
  const bool was_typed = std::exchange(typed_, pressed != key::up && pressed != key::down);
  if (pressed == key::up || pressed == key::down) {
    choice_ = (choice_ + (pressed == key::up ? choices_.size() - 1 : 1)) % choices_.size();
    show(choices_[choice_]);
  } else if (pressed == key::tab) {
    const auto found = std::ranges::find_if(choices_, [&](const std::string& each) {
      return each.find(learn_target_) != std::string::npos;
    });
    if (found != choices_.end()) show(choices_[choice_ = found - choices_.begin()]);
  } else if (pressed == key::backspace) {
    show(learn_target_.substr(0, learn_target_.size() - 1));
  } else if (pressed >= ' ' && pressed <= '~') {
    show((was_typed ? learn_target_ : "") + static_cast<char>(pressed));
  }
}

void LearnPrompt::draw(Terminal& terminal, int row) const {
  int column = terminal.write(row, 0, "learn ");
  column = terminal.write(row, column, learn_target_, armed_ ? Emphasis::chosen : Emphasis::alarm);
  terminal.write(row, column + 2,
                 armed_ ? "move a knob; up, down or type to choose; esc" : "tab completes; esc",
                 Emphasis::faint);
}

}  // namespace animac
