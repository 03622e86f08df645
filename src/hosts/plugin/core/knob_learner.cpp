#include "hosts/plugin/core/knob_learner.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/edit/knob_guess.hpp"
#include "app/edit/mappings.hpp"
#include "load/formats/controls/knob_reader.hpp"

namespace animac {

void KnobLearner::listen_for(std::string target) {
  target_ = std::move(target);
  inputs_.clear();
}

// A track's notes may be playing meanwhile, so a knob wins over them, and over other channels.
void KnobLearner::receive(const ControlInput& input) {
  constexpr std::size_t max_inputs_kept = 1024;
  const bool is_note = input.source == Source::note;
  if (!is_note && !inputs_.empty() && inputs_.front().source == Source::note) inputs_.clear();
  if (target_.empty() || inputs_.size() == max_inputs_kept) return;
  if (inputs_.empty() ? is_note && !input.is_down() : input.channel != inputs_.front().channel)
    return;
  last_input_ = Clock::now();
  if (inputs_.empty()) first_input_ = last_input_;
  inputs_.push_back(input);
}

std::optional<std::string> KnobLearner::added_to(const std::string& map, const Program& program) {
  std::optional<Control> control = settled_knob(inputs_, first_input_, last_input_);
  if (!control) return std::nullopt;
  const std::string target = std::exchange(target_, {});
  inputs_.clear();
  const std::vector<ParamId> ids = program.rig.params().match(target);
  if (ids.empty()) return std::nullopt;
  if (control->knob_mode == KnobMode::hold &&
      program.rig.params().spec(ids.front()).kind == Kind::choice)
    control->knob_mode = KnobMode::toggle;
  // No pickup, which is the last line: what a track has recorded must play the same from anywhere.
  const std::string lines = target_text(program, target, *control);
  return fmt::format("{}\n[[control]]\n{}{}\nalone = true\n",
                     map.empty() ? "default_map = true\n" : map, knob_text(*control),
                     lines.substr(0, lines.find("\ntakeover = ")));
}

}  // namespace animac
