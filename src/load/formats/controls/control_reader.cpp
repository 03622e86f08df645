#include "load/formats/controls/control_reader.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "core/control/mirror.hpp"
#include "core/control/scenes.hpp"
#include "load/formats/controls/knob_reader.hpp"

namespace animac {
namespace {

using Type = TomlValue::Type;

constexpr auto takeovers = std::to_array<std::string_view>({"jump", "pickup", "scale"});

// The two ends of a `range`, or none if it is absent or malformed.
std::vector<TomlValue> read_range_ends(const TomlValue& range) {
  std::vector<TomlValue> ends = range.list();
  if (range.type() == Type::list && ends.size() != 2) {
    range.error("a range has two ends", "write it like [0, 180]");
    ends.clear();
  }
  for (const TomlValue& end : ends) {
    if (end.type() != Type::text && end.type() != Type::boolean) end.number();
  }
  return ends;
}

// Whether the control rests at 0 rather than in the middle.
bool rests_at_zero(const Control& control) {
  const Source source = control.knob.source;
  return source == Source::note || source == Source::pressure || source == Source::key_pressure ||
         control.knob_mode == KnobMode::hold || control.knob_mode == KnobMode::toggle;
}

// The control's output at positions 0 and 127.
Range output_range(const std::vector<TomlValue>& ends, const ParamSpec& row,
                   const Control& control) {
  if (ends.empty()) {
    if (control.blend == Blend::replace) return row.travel;
    if (control.blend == Blend::multiply) return {rests_at_zero(control) ? 1.0F : 0.0F, 2};
    const float half = (row.travel.max - row.travel.min) / 2;
    return {rests_at_zero(control) ? 0 : -half, half};
  }
  const auto output = [&](const TomlValue& end) {
    const auto value = control.blend != Blend::replace ? end.number(-spec::vast, spec::vast)
                       : end.type() == Type::number    ? end.number(row.limits.min, row.limits.max)
                                                       : read_param(end, row);
    return static_cast<float>(value.value_or(0));
  };
  return {output(ends[0]), output(ends[1])};
}

Blend read_blend(const TomlValue& table) {
  const bool adds = table["add"].boolean().value_or(false);
  if (!table["multiply"].boolean().value_or(false)) return adds ? Blend::add : Blend::replace;
  if (adds)
    table["multiply"].error("a control cannot both add and multiply", "remove one or the other");
  return Blend::multiply;
}

void read_command(const TomlValue& table, Control& control) {
  table.reject_key("target", "this control has both an action and a target",
                   "give each a [[control]] of its own");
  ControlCommand& command = control.command.emplace();
  const auto type = table["action"].choice(command_words);
  if (!type) {
    for (const char* key : {"number", "scenes", "pulses", "takeover"})
      table[key];  // avoids an unknown-key error
    return;
  }
  command.type = static_cast<CommandType>(*type);
  if (command.type == CommandType::morph) {
    control.takeover =
        static_cast<Takeover>(table["takeover"].choice(std::span(takeovers).first(2)).value_or(0));
    const TomlValue scenes = table.required("scenes", "[1, 2]");
    const std::vector<TomlValue> ends = scenes.list();
    if (ends.size() == 2) {
      const int from_scene = ends[0].integer(1, max_scenes).value_or(1);
      command = ControlCommand::morph(from_scene, ends[1].integer(1, max_scenes).value_or(1));
    } else if (scenes.type() == Type::list) {
      scenes.error("a morph is between two scenes", "write their numbers like [1, 2]");
    }
    return;
  }
  if (is_continuous(command.type)) return;
  if (command.type == CommandType::arm)
    command.number = table["number"].integer(1, max_bones).value_or(0);
  if (control.knob.source == Source::voltage) control.knob.source = Source::gate;
  if (command.type == CommandType::clock)
    command.number = table["pulses"].integer(1, 96).value_or(1);
  if (!takes_number(command.type)) return;

  // A button has no position to choose a number by, and a knob must not overwrite every scene it
  // passes.
  const Source source = control.knob.source;
  const bool is_button = source == Source::note || source == Source::button ||
                         source == Source::gate || source == Source::program;
  const bool is_destructive =
      source != Source::any_program &&
      (command.type == CommandType::store || command.type == CommandType::rig);
  const int most = command.type == CommandType::scene || command.type == CommandType::store
                       ? max_scenes
                       : static_cast<int>(max_bones);
  command.number = (is_button || is_destructive ? table.required("number", "1") : table["number"])
                       .integer(1, most)
                       .value_or(0);
}

class ControlReader {
 public:
  ControlReader(const Rig& rig, TargetReader& targets, int strips)
      : rig_(rig), targets_(targets), strip_count_(strips) {}

  void read(const TomlValue& table) {
    Control control = read_knob(table);
    layer_ += table["alone"].boolean().value_or(false) ? 1 : 0;
    control.layer = layer_;
    control.bank = table["bank"].integer(1, max_bones).value_or(0);
    control.curve = static_cast<float>(table["curve"].number(0.1, 10).value_or(1));
    control.feedback = table["feedback"].boolean().value_or(false);
    if (!table["action"]) return read_targets(table, control);
    read_command(table, control);
    controls.push_back(control);
  }

  std::vector<Control> controls;

 private:
  void read_targets(const TomlValue& table, Control control) {
    const std::vector<Target> targets =
        targets_.read_with_strips(table.required("target", "\"camera.yaw\""), strip_count_);
    const std::vector<TomlValue> ends = read_range_ends(table["range"]);
    const auto takeover = table["takeover"].choice(takeovers);
    const auto step = table["step"].number(-spec::vast, spec::vast);
    if (!table.has("encoder"))
      table.reject_key("step", "step is for an endless encoder",
                       "add encoder = \"twos\", \"offset\" or \"sign\"");
    const bool mirrors = table["mirror"].boolean().value_or(false);
    if (mirrors && !mirror_) mirror_.emplace(rig_);
    control.blend = read_blend(table);
    control.smooth_s = static_cast<float>(table["smooth"].number(0, 60).value_or(control.smooth_s));

    std::set<Target> mirrored_targets;
    for (const Target& target : targets) {
      if (mirrored_targets.contains(target)) continue;
      const ParamSpec& row = rig_.params().spec(target.id);
      const auto [first, last] = output_range(ends, row, control);
      Control& bound = controls.emplace_back(control);
      bound.target = target.id;
      bound.first = first;
      bound.last = last;
      bound.bone = target.bone;
      if (target.bank > 0) bound.bank = target.bank;
      bound.endless = row.kind == Kind::angle && ends.empty();
      bound.step = static_cast<float>(
          step.value_or(row.kind == Kind::choice ? 1 : (double{last} - first) / 128));

      // A knob shared between parameters is seldom at the next one's value, so it defaults to
      // pickup.
      const bool shared = (bound.bank > 0 || bound.bone > 0) && !rests_at_zero(control);
      bound.takeover = takeover ? static_cast<Takeover>(*takeover)
                       : shared ? Takeover::pickup
                                : Takeover::jump;
      if (const auto twin = mirrors && mirror_ ? mirror_->twin(bound) : std::nullopt) {
        mirrored_targets.insert({twin->target, target.bank, target.bone});
        controls.push_back(*twin);
      }
    }
  }

  const Rig& rig_;
  TargetReader& targets_;
  int strip_count_;
  int layer_ = 0;
  std::optional<Mirror> mirror_;
};

}  // namespace

std::vector<Control> read_controls(const TomlValue& root, const Rig& rig, TargetReader& targets) {
  ControlReader reader(rig, targets, root["strips"].integer(1, 128).value_or(8));
  for (const TomlValue& table : root["control"].tables()) reader.read(table);
  return std::move(reader.controls);
}

bool replaces_default_map(const TomlValue& root) {
  return !root["default_map"].boolean().value_or(!root.has("control"));
}

}  // namespace animac
