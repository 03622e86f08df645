#include "ui/terminal/learn_prompt.hpp"

#include <algorithm>
#include <utility>

namespace animac {

LearnPrompt::LearnPrompt(Learner& learner, const ParamTable& params, ParamId first)
    : learner_(learner), choice_(first) {
  for (ParamId id = 0; id < params.size(); ++id) choices_.push_back(params.path(id));
  for (std::size_t i = 0; i < verb_words.size(); ++i) {
    const std::string wish = std::string(verb_words[i]) + (picks(static_cast<Verb>(i)) ? " 1" : "");
    if (learner_.can_learn(wish)) choices_.push_back(wish);
  }
  show(choices_[choice_]);
}

void LearnPrompt::show(std::string wish) {
  wish_ = std::move(wish);
  armed_ = learner_.can_learn(wish_);
  learner_.want(armed_ ? std::vector{wish_} : std::vector<std::string>{});
}

void LearnPrompt::press(int pressed) {
  const bool was_typed = std::exchange(typed_, pressed != key::up && pressed != key::down);
  if (pressed == key::up || pressed == key::down) {
    choice_ = (choice_ + (pressed == key::up ? choices_.size() - 1 : 1)) % choices_.size();
    show(choices_[choice_]);
  } else if (pressed == key::tab) {
    const auto found = std::ranges::find_if(
        choices_, [&](const std::string& each) { return each.find(wish_) != std::string::npos; });
    if (found != choices_.end()) show(choices_[choice_ = found - choices_.begin()]);
  } else if (pressed == key::backspace) {
    show(wish_.substr(0, wish_.size() - 1));
  } else if (pressed >= ' ' && pressed <= '~') {
    show((was_typed ? wish_ : "") + static_cast<char>(pressed));
  }
}

void LearnPrompt::draw(Terminal& terminal, int row) const {
  int column = terminal.write(row, 0, "learn ");
  column = terminal.write(row, column, wish_, armed_ ? Emphasis::chosen : Emphasis::alarm);
  terminal.write(row, column + 2,
                 armed_ ? "move a knob; up, down or type to choose; esc" : "tab completes; esc",
                 Emphasis::faint);
}

}  // namespace animac
