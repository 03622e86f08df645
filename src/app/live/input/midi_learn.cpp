#include "app/live/input/midi_learn.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/edit/knob_guess.hpp"
#include "core/base/text.hpp"
#include "devices/midi/hub.hpp"
#include "load/formats/controls/knob_reader.hpp"
#include "load/text/parse_number.hpp"

namespace animac {
namespace {

using namespace std::chrono_literals;

// The TOML lines for an action such as "tap" or "scene 3".
std::optional<std::string> action_text(std::string_view learn_target) {
  const std::string_view word = learn_target.substr(0, learn_target.find(' '));
  const auto type =
      static_cast<CommandType>(std::ranges::find(command_words, word) - command_words.begin());
  if (type >= CommandType::key_seek || type == CommandType::morph) return std::nullopt;
  const std::string action = fmt::format("action = \"{}\"\n", word);
  if (!takes_number(type)) return word == learn_target ? std::optional(action) : std::nullopt;
  const double number = parse_number(learn_target.substr(word.size())).value_or(0);
  if (number < 1 || number > max_scenes || number != std::floor(number)) return std::nullopt;
  return action + fmt::format("number = {}\n", number);
}

bool is_same_knob(const ControlInput& a, const ControlInput& b) {
  return a.port == b.port && a.channel == b.channel && a.number % 32 == b.number % 32;
}

}  // namespace

MidiLearn::MidiLearn(SharedProcessor& processor, ProgramManager& programs, MessageQueue& messages)
    : processor_(processor),
      programs_(programs),
      messages_(messages),
      sender_(processor.add_sender()) {}

bool MidiLearn::can_learn(const std::string& learn_target) const {
  return action_text(learn_target) ||
         !processor_.instance()->program().rig.params().match(learn_target).empty();
}

void MidiLearn::set_targets(const std::vector<std::string>& targets) {
  const std::scoped_lock lock(mutex_);
  targets_.assign(targets.begin(), targets.end());
  inputs_.clear();
}

bool MidiLearn::waiting() const {
  const std::scoped_lock lock(mutex_);
  return !targets_.empty();
}

void MidiLearn::receive(const ControlInput& input) {
  constexpr std::size_t max_learn_inputs = 1024;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (just_learned_ && now - last_input_time_ < 400ms && is_same_knob(input, *just_learned_)) {
    last_input_time_ = now;
    return;
  }
  if (targets_.empty() || inputs_.size() == max_learn_inputs) return;
  if (inputs_.empty()) {
    if ((input.source == Source::note || input.source == Source::button) && !input.is_down())
      return;
    first_input_time_ = now;
    just_learned_.reset();
  } else if (input.port != inputs_.front().port || input.channel != inputs_.front().channel) {
    return;
  }
  inputs_.push_back(input);
  last_input_time_ = now;
}

std::optional<Control> MidiLearn::settled_guess() const {
  return settled_knob(inputs_, first_input_time_, last_input_time_);
}

void MidiLearn::service() {
  const std::scoped_lock lock(mutex_);
  if (const auto guess = targets_.empty() ? std::nullopt : settled_guess()) {
    just_learned_ = std::exchange(inputs_, {}).back();
    try {
      write(*guess, targets_.front(), just_learned_->port);
    } catch (const std::exception& error) {
      messages_.warn(fmt::format("nothing was learned: {}", error.what()));
    }
    targets_.pop_front();
  }
  if (listening_ == targets_.empty()) {
    listening_ = !listening_;
    sender_.push(Event{processor_.now(), ControlCommand{CommandType::learn, listening_ ? 1 : 0}});
  }
}

void MidiLearn::write(Control control, const std::string& learn_target, int port) {
  if (port >= MidiHub::own_slots) control.port = programs_.port_name(port);
  std::optional<std::string> text = action_text(learn_target);
  if (text) {
    control.knob_mode = KnobMode::position;
  } else {
    const std::shared_ptr<ProgramInstance> instance = processor_.instance();
    const ParamTable& params = instance->program().rig.params();
    const std::vector<ParamId> ids = params.match(learn_target);
    if (control.knob_mode == KnobMode::hold && !ids.empty() &&
        params.spec(ids.front()).kind == Kind::choice)
      control.knob_mode = KnobMode::toggle;
    text = target_text(instance->program(), learn_target, control);
  }

  const std::filesystem::path path = programs_.status().learned_file;
  const std::string knob = knob_text(control);
  map_.add(path, knob + *text);
  programs_.reload();
  messages_.info(fmt::format("learned {} for {}, in {}", knob.substr(0, knob.find('\n')),
                             learn_target, path.string()));
}

void MidiLearn::edit_map(const MapChange& change) {
  const std::scoped_lock lock(mutex_);
  change(map_, programs_.status().learned_file);
  programs_.reload();
}

bool MidiLearn::can_undo(bool again) const {
  const std::scoped_lock lock(mutex_);
  return again ? map_.can_redo() : map_.can_undo();
}

}  // namespace animac
