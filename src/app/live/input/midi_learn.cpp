#include "app/live/input/midi_learn.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/base/text.hpp"
#include "devices/midi/hub.hpp"
#include "load/formats/controls/knob_reader.hpp"
#include "load/formats/rig/setting.hpp"
#include "media/toml_append.hpp"
#include "app/live/input/knob_guess.hpp"

namespace animac {
namespace {

using namespace std::chrono_literals;

// The lines for "tap" or "scene 3".
std::optional<std::string> action_text(std::string_view wish) {
  const std::string_view word = wish.substr(0, wish.find(' '));
  const auto verb = static_cast<Verb>(std::ranges::find(verb_words, word) - verb_words.begin());
  if (verb >= Verb::key_seek || verb == Verb::morph) return std::nullopt;
  const std::string action = fmt::format("action = \"{}\"\n", word);
  if (!picks(verb)) return word == wish ? std::optional(action) : std::nullopt;
  const double number = parse_number(wish.substr(word.size())).value_or(0);
  if (number < 1 || number > max_scenes || number != std::floor(number)) return std::nullopt;
  return action + fmt::format("number = {}\n", number);
}

// So that the knob throws nothing, wherever learning has left it.
std::string target_text(const std::string& target, const ParamSpec& row, const Control& control) {
  std::string text = fmt::format("target = {}\n", toml_quoted(target));
  if (row.kind == Kind::angle) text += "add = true\n";
  const Source source = control.knob.source;
  const bool springs_back = source == Source::bend || source == Source::axis ||
                            source == Source::pressure || source == Source::program;
  if (control.feel == Feel::position && !springs_back) text += "takeover = \"pickup\"\n";
  return text;
}

bool is_same_knob(const Gesture& a, const Gesture& b) {
  return a.port == b.port && a.channel == b.channel && a.number % 32 == b.number % 32;
}

}  // namespace

Learner::Learner(Engine& engine, Repertoire& repertoire, Bulletin& bulletin, EventQueue* copies)
    : engine_(engine),
      repertoire_(repertoire),
      bulletin_(bulletin),
      orders_(engine.add_sender(), copies) {}

bool Learner::can_learn(const std::string& wish) const {
  return action_text(wish) || !engine_.cast()->act().rig.params().match(wish).empty();
}

void Learner::want(const std::vector<std::string>& wishes) {
  const std::scoped_lock lock(mutex_);
  wishes_.assign(wishes.begin(), wishes.end());
  heard_.clear();
}

bool Learner::waiting() const {
  const std::scoped_lock lock(mutex_);
  return !wishes_.empty();
}

void Learner::hear(const Gesture& gesture) {
  constexpr std::size_t most_heard = 1024;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (just_learned_ && now - last_heard_ < 400ms && is_same_knob(gesture, *just_learned_)) {
    last_heard_ = now;
    return;
  }
  if (wishes_.empty() || heard_.size() == most_heard) return;
  if (heard_.empty()) {
    if ((gesture.source == Source::note || gesture.source == Source::button) && !gesture.is_down())
      return;
    first_heard_ = now;
    just_learned_.reset();
  } else if (gesture.port != heard_.front().port || gesture.channel != heard_.front().channel) {
    return;
  }
  heard_.push_back(gesture);
  last_heard_ = now;
}

// Nothing until enough has been heard. An encoder is given time to be turned both ways, which tells
// its encoding.
std::optional<Control> Learner::settled_guess() const {
  const Clock::time_point now = Clock::now();
  const std::optional<Control> guess = guess_knob(heard_);
  if (!guess) return std::nullopt;
  const bool is_enough =
      guess->is_encoder()
          ? now - last_heard_ > 700ms || now - first_heard_ > 3s
          : now - last_heard_ > 400ms || (now - first_heard_ > 250ms && heard_.size() >= 8);
  return is_enough ? guess : std::nullopt;
}

void Learner::tend() {
  const std::scoped_lock lock(mutex_);
  if (const auto guess = wishes_.empty() ? std::nullopt : settled_guess()) {
    just_learned_ = std::exchange(heard_, {}).back();
    try {
      write(*guess, wishes_.front(), just_learned_->port);
    } catch (const std::exception& error) {
      bulletin_.warn(fmt::format("nothing was learned: {}", error.what()));
    }
    wishes_.pop_front();
  }
  if (listening_ == wishes_.empty()) {
    listening_ = !listening_;
    orders_.push(Event{engine_.now(), Order{Verb::learn, listening_ ? 1 : 0}});
  }
}

void Learner::write(Control control, const std::string& wish, int port) {
  if (port >= MidiHub::own_slots) control.port = repertoire_.port_name(port);
  std::optional<std::string> text = action_text(wish);
  if (text) {
    control.feel = Feel::position;
  } else {
    const std::shared_ptr<Cast> cast = engine_.cast();
    const ParamTable& params = cast->act().rig.params();
    const std::vector<ParamId> ids = params.match(wish);
    if (ids.empty()) throw Error(std::vector{no_match(params, wish)});
    const ParamSpec& row = params.spec(ids.front());
    if (control.feel == Feel::hold && row.kind == Kind::choice) control.feel = Feel::toggle;
    text = target_text(wish, row, control);
  }

  // A first control would otherwise put the default map out of use.
  const std::filesystem::path path = repertoire_.status().learned_file;
  std::string top = fmt::format("format = {}\ndefault_map = true\n", newest_format);
  if (std::error_code ignored; exists(path)) {
    TomlFile file = TomlFile::read(path);
    top =
        file.root().has("control") || file.root().has("default_map") ? "" : "default_map = true\n";
  } else {
    create_directories(path.parent_path(), ignored);
  }
  const std::string knob = knob_text(control);
  append_to_toml(path, "[[control]]\n" + knob + *text + "alone = true\n", top);
  repertoire_.reload();
  bulletin_.tell(fmt::format("learned {} for {}, in {}", knob.substr(0, knob.find('\n')), wish,
                             path.string()));
}

}  // namespace animac
