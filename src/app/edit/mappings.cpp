#include "app/edit/mappings.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>

#include "app/edit/limb_range.hpp"
#include "app/edit/movers.hpp"
#include "core/control/patch.hpp"
#include "load/formats/controls/control_reader.hpp"

namespace animac {
namespace {

std::string range_line(Range range) {
  return fmt::format("range = [{:.6g}, {:.6g}]\n", range.min + 0.0F, range.max);
}

bool springs_to_middle(const Control& knob) {
  return knob.knob.source == Source::bend || knob.knob.source == Source::axis;
}

// What to add to the joints, such that a key or a stick at rest adds nothing.
std::string joint_lines(const Program& program, std::span<const ParamId> ids, const Control& knob) {
  constexpr std::size_t most_joints = 8;  // each takes some milliseconds
  constexpr float least_deg = 10;
  Range range{-180, 180};
  for (const ParamId id : ids.first(std::min(ids.size(), most_joints))) {
    const Range own = limb_range(program, id);
    range = {std::max(range.min, own.min), std::min(range.max, own.max)};
  }
  if (range.max - range.min == 360) return "add = true\n";  // so an encoder goes round for ever
  if (springs_to_middle(knob) || range.min == range.max) {
    const float half = std::max(std::min(-range.min, range.max), least_deg);
    range = {-half, half};
  }
  if (rests_at_zero(knob)) range = {0, -range.min > range.max ? range.min : range.max};
  return range_line(range) + "add = true\n";
}

std::string range_lines(const Program& program, std::span<const ParamId> ids, const Control& knob) {
  const ParamTable& params = program.rig.params();
  const ParamSpec& row = params.spec(ids.front());
  const auto is_alike = [&](ParamId id) { return params.spec(id).path == row.path; };
  const auto has_size = [&](ParamId id) { return program.rig.rest()[id] > 0; };
  const bool from_rest = rests_at_zero(knob);
  if (std::ranges::all_of(ids, is_alike)) {
    if (is_joint_angle(params, ids.front())) return joint_lines(program, ids, knob);
    if (row.path == "bone.*.r" && std::ranges::all_of(ids, has_size)) return "multiply = true\n";
    if (row.path == "bone.*.length" && std::ranges::all_of(ids, has_size))
      return range_line({from_rest ? 1 : 0.5F, 1.5F}) + "multiply = true\n";
    if (row.group() == "bone" && row.field().size() == 1 && row.field() != "r")
      return range_line({from_rest ? 0 : -0.25F, 0.25F}) + "add = true\n";
  }
  if (row.kind == Kind::angle) return "add = true\n";

  Range travel = Movers::of(program).knob_spec(ids.front()).travel;
  if (ids.size() > 1 || (travel.min == row.travel.min && travel.max == row.travel.max)) return "";
  // A depth goes from nothing to twice what it is.
  if (row.field() == "depth") {
    const float depth = program.rig.rest()[ids.front()];
    travel = {0, depth != 0 ? 2 * depth : travel.max / 2};
  }
  return range_line(travel);
}

}  // namespace

bool Mapping::is_reversed() const noexcept {
  return control().is_encoder() ? control().step < 0 : control().first > control().last;
}

std::vector<Mapping> mappings_of(const Program& program) {
  const std::vector<bool> connected = Patch(program.controls).connected();
  std::map<int, std::vector<Mapping>, std::greater<>> layers;
  for (std::size_t i = 0; i < program.controls.size(); ++i) {
    const Control& control = program.controls[i];
    std::vector<Mapping>& layer = layers[control.layer];
    if (layer.empty() || !control.file || layer.back().control().file != control.file ||
        layer.back().control().table != control.table) {
      layer.emplace_back().state = connected[i]                ? Mapping::State::in_force
                                   : control.knob.ports.none() ? Mapping::State::unplugged
                                                               : Mapping::State::replaced;
    }
    layer.back().controls.push_back(control);
  }
  std::vector<Mapping> mappings;
  for (auto& [number, layer] : layers) std::ranges::move(layer, std::back_inserter(mappings));
  return mappings;
}

std::string knob_name(const Control& control) {
  const Knob& knob = control.knob;
  // In the order of Source.
  constexpr auto names = std::to_array<std::string_view>(
      {"CC {}", "CC {}", "NRPN {}", "NRPN {}", "Note {}", "Pressure {}", "Pressure", "Bend",
       "Program {}", "Program", "Axis {}", "Button {}", "Input {}", "Gate {}"});
  std::string name =
      fmt::format(fmt::runtime(names.at(static_cast<std::size_t>(knob.source))), knob.number);
  if (knob.channels.count() != 1) return name;
  return fmt::format("{} {} {}", name, is_joystick(knob.source) ? "stick" : "ch",
                     std::countr_zero(knob.channels.to_ulong()) + 1);
}

std::string target_text(const Program& program, const std::string& target, const Control& knob) {
  const std::vector<ParamId> ids = program.rig.params().match(target);
  if (ids.empty()) throw Error(std::vector{no_match_error(program.rig.params(), target)});
  const bool springs_back = springs_to_middle(knob) || knob.knob.source == Source::pressure ||
                            knob.knob.source == Source::program;
  return fmt::format(
      "target = {}\n{}{}", toml_quoted(target), range_lines(program, ids, knob),
      knob.knob_mode == KnobMode::position && !springs_back ? "takeover = \"pickup\"\n" : "");
}

}  // namespace animac
