#include "app/live/input/osc_dispatcher.hpp"

#include <algorithm>
#include <cmath>

#include "tape/file/match_to_tape.hpp"

namespace animac {
namespace {

struct Trigger {
  std::string_view address;
  CommandType type;
};

constexpr auto triggers = std::to_array<Trigger>({
    {"/transport/start", CommandType::start},
    {"/transport/stop", CommandType::stop},
    {"/transport/continue", CommandType::resume},
    {"/transport/tap", CommandType::tap},
    {"/keys/set", CommandType::key},
    {"/keys/on", CommandType::keys_on},
    {"/keys/back", CommandType::keys_back},
    {"/neutral", CommandType::neutral},
    {"/rig/next", CommandType::next_rig},
    {"/rig/previous", CommandType::previous_rig},
    {"/tape/pause", CommandType::stop},
    {"/tape/rewind", CommandType::rewind},
    {"/tape/undo", CommandType::undo},
    {"/tape/disarm", CommandType::disarm},
});

// With a number these switch on or off. With none, play switches on and the rest toggle.
constexpr auto tape_switches = std::to_array<Trigger>({
    {"/tape/play", CommandType::play},
    {"/tape/reverse", CommandType::reverse},
    {"/tape/loop", CommandType::loop},
    {"/tape/record", CommandType::record},
    {"/tape/touch", CommandType::touch},
});

constexpr auto tape_amounts = std::to_array<Trigger>({
    {"/tape/seek", CommandType::seek},
    {"/tape/skip", CommandType::skip},
    {"/tape/scrub", CommandType::scrub},
    {"/tape/speed", CommandType::speed},
    {"/tape/step", CommandType::next_frame},
});

std::optional<double> number_in(const OscMessage& message, std::size_t index) {
  const double* number =
      index < message.arguments.size() ? std::get_if<double>(&message.arguments[index]) : nullptr;
  return number != nullptr && std::isfinite(*number) ? std::optional(*number) : std::nullopt;
}

// An address cannot hold every character that a name can.
std::string address_of(std::string path) {
  const std::size_t first = path.find('.');
  const std::size_t last = path.rfind('.');
  std::ranges::replace_if(
      path, [](char c) { return std::string_view(" /#,?[]{}").find(c) != std::string_view::npos; },
      '_');
  path[first] = path[last] = '/';
  return '/' + path;
}

bool fits(std::string_view pattern, std::string_view address) {
  const auto next_part = [](std::string_view& rest) {
    const std::string_view part = rest.substr(1, rest.find('/', 1) - 1);
    rest.remove_prefix(part.size() + 1);
    return part;
  };
  while (!pattern.empty() && !address.empty()) {
    if (!osc_matches(next_part(pattern), next_part(address))) return false;
  }
  return pattern.empty() && address.empty();
}

std::optional<Action> action_for(ParamId id, const ParamSpec& row, const OscMessage& message) {
  if (const auto number = number_in(message, 0))
    return SetValue{id, row.constrain(*number), Control::default_smooth_s};
  const auto* word = std::get_if<std::string_view>(message.arguments.data());
  if (word == nullptr) return std::nullopt;
  if (*word == "release") return Release{id};
  if (const auto value = row.value_of(*word)) return SetValue{id, *value};
  return std::nullopt;
}

// A key and a velocity, both as MIDI counts them.
std::vector<Action> note_actions(const OscMessage& message) {
  const std::optional<double> key = number_in(message, 0);
  const std::optional<double> velocity = number_in(message, 1);
  const auto fits = [](double number) { return number >= 0 && number <= 127; };
  if (message.arguments.size() != 2 || !key || !velocity || !fits(*key) || !fits(*velocity))
    return {};
  return {PlayNote{static_cast<int>(std::lround(*key)), static_cast<float>(*velocity) / 127}};
}

}  // namespace

const std::vector<ParamId>& OscDispatcher::params_at(std::string_view address) {
  constexpr std::size_t max_known = 4096;
  if (const auto found = known_.find(address); found != known_.end()) return found->second;
  if (known_.size() == max_known) known_.clear();

  const ParamTable& params = instance_->program().rig.params();
  std::string path(address.substr(1));
  std::ranges::replace(path, '/', '.');
  std::vector<ParamId> ids;
  if (address.find('*') == std::string_view::npos) ids = params.match(path);
  if (ids.empty()) {
    for (ParamId id = 0; id < params.size(); ++id) {
      if (fits(address, address_of(params.path(id)))) ids.push_back(id);
    }
  }
  return known_[std::string(address)] = std::move(ids);
}

std::optional<ControlCommand> OscDispatcher::command_in(const OscMessage& message) const {
  const auto whole = [&](std::size_t index) {
    return static_cast<int>(std::clamp(number_in(message, index).value_or(0), 0.0, 1e6));
  };
  const std::size_t count = message.arguments.size();
  if (message.address == "/rig" && whole(0) > 0) return ControlCommand{CommandType::rig, whole(0)};
  if (const auto position = number_in(message, 0); position && message.address == "/rig/fader")
    return ControlCommand::fader(static_cast<float>(std::clamp(*position, 0.0, 1.0)));
  if (const auto share = number_in(message, 2); share && message.address == "/morph") {
    return ControlCommand::morph(whole(0), whole(1),
                                 static_cast<float>(std::clamp(*share, 0.0, 1.0)));
  }
  if (message.address != "/scene" || count != 1) return std::nullopt;
  const auto* name = std::get_if<std::string_view>(message.arguments.data());
  for (const Scene& scene : instance_->program().scenes) {
    if (name != nullptr ? scene.name == *name : scene.number == whole(0))
      return ControlCommand{CommandType::scene, scene.number};
  }
  return std::nullopt;
}

std::vector<Action> OscDispatcher::tape_actions(const OscMessage& message) const {
  const std::size_t count = message.arguments.size();
  const std::optional<double> number = number_in(message, 0);
  const auto amount = [&](std::size_t index) {
    return static_cast<float>(
        std::clamp(number_in(message, index).value_or(0), -max_time_s, max_time_s));
  };
  std::vector<Action> actions;
  if (const auto* target =
          count > 0 ? std::get_if<std::string_view>(message.arguments.data()) : nullptr) {
    if (message.address != "/tape/arm") return {};
    for (const ParamId id : values_to_arm(instance_->program().rig, *target))
      actions.emplace_back(Arm{id, number_in(message, 1) != 0.0});
    return actions;
  }
  if (count > 0 && !number) return {};
  if (message.address == "/tape/loop" && number_in(message, 1))
    return {ControlCommand::loop_point(CommandType::loop_start, amount(0)),
            ControlCommand::loop_point(CommandType::loop_end, amount(1))};
  for (const auto& [address, type] : tape_switches) {
    if (address != message.address || (type == CommandType::record && !may_record_)) continue;
    const bool toggles = count == 0 && type != CommandType::play;
    actions.emplace_back(toggles ? ControlCommand{type}
                                 : ControlCommand::switched(type, number != 0.0));
  }
  for (const auto& [address, type] : tape_amounts) {
    if (address == message.address && number)
      actions.emplace_back(
          ControlCommand{.type = type, .number = static_cast<int>(amount(0)), .amount = amount(0)});
  }
  return actions;
}

// A position from 0 to 1 spans each parameter's knob range.
std::vector<Action> OscDispatcher::fader_actions(std::string_view address,
                                                 std::optional<double> position) {
  if (!position) return {};
  std::vector<Action> actions;
  for (const ParamId id : params_at(address)) {
    const ParamSpec& row = instance_->program().rig.params().spec(id);
    const double value =
        std::lerp(double{row.travel.min}, double{row.travel.max}, std::clamp(*position, 0.0, 1.0));
    actions.emplace_back(SetValue{id, row.constrain(value), Control::default_smooth_s});
  }
  return actions;
}

// The address is two paths, of two or three parts each. The second may be just another last part
// for the first.
std::vector<Action> OscDispatcher::pad_actions(std::string_view address,
                                               const OscMessage& message) {
  std::size_t split = address.find('/', 1);
  for (int parts = 2; parts <= 3 && split != std::string_view::npos; ++parts) {
    const std::string_view stem = address.substr(0, split);
    split = address.find('/', split + 1);
    if (split == std::string_view::npos) break;
    std::string second(address.substr(split));
    if (second.rfind('/') == 0) second.insert(0, stem);
    std::vector<Action> actions = fader_actions(address.substr(0, split), number_in(message, 0));
    const std::vector<Action> more = fader_actions(second, number_in(message, 1));
    if (actions.empty() || more.empty()) continue;
    actions.insert(actions.end(), more.begin(), more.end());
    return actions;
  }
  return {};
}

std::vector<Action> OscDispatcher::actions_in(const OscMessage& message) {
  const std::string_view address = message.address;
  const std::size_t count = message.arguments.size();
  const auto after_prefix = [&] { return address.substr(address.find('/', 1)); };
  if (address.starts_with("/tape/")) return tape_actions(message);
  if (address == "/note") return note_actions(message);
  if (address == "/notes/off") return {NotesOff{}};
  if (address.starts_with("/xy/") && count == 2) return pad_actions(after_prefix(), message);
  if (count != 1) return {};
  if (address.starts_with("/fader/")) return fader_actions(after_prefix(), number_in(message, 0));
  std::vector<Action> actions;
  for (const ParamId id : params_at(address)) {
    if (const auto action = action_for(id, instance_->program().rig.params().spec(id), message))
      actions.push_back(*action);
  }
  return actions;
}

bool OscDispatcher::receive(const OscMessage& message) {
  if (std::shared_ptr<ProgramInstance> instance = processor_.instance(); instance != instance_) {
    instance_ = std::move(instance);
    known_.clear();
  }
  const std::int64_t now = processor_.now();
  if (const auto trigger = std::ranges::find(triggers, message.address, &Trigger::address);
      trigger != triggers.end()) {
    if (message.arguments.empty()) return events_.push(Event{now, ControlCommand{trigger->type}});
    const auto pressed = number_in(message, 0);  // a button sends 1, and 0 when it is let go
    return pressed && (*pressed == 0 || events_.push(Event{now, ControlCommand{trigger->type}}));
  }
  if (const auto command = command_in(message)) return events_.push(Event{now, *command});

  std::vector<Event> events;
  for (const Action& action : actions_in(message)) {
    const bool is_note = std::holds_alternative<PlayNote>(action);
    events.push_back({is_note ? processor_.note_sample() : now, action, instance_->generation()});
  }
  return !events.empty() && events_.push(events);
}

}  // namespace animac
