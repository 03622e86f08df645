#include "app/view/virtual_scope.hpp"

#include <fmt/format.h>

#include "core/base/diagnostic.hpp"
#include "core/base/maths.hpp"
#include "core/base/message_format.hpp"
#include "core/base/text.hpp"
#include "load/text/parse_number.hpp"

namespace animac {
namespace {

struct FaultSpec {
  std::string_view name;
  std::string_view unit;  // empty if it takes no amount
  float low, high, usual;
  void (*apply)(ScopeFaults&, float amount);
};

// Multiplies the display's deflection by another matrix.
void deflect(ScopeFaults& scope, float xx, float xy, float yx, float yy) {
  const auto [a, b, c, d] = scope.display.matrix;
  scope.display.matrix = {xx * a + xy * c, xx * b + xy * d, yx * a + yy * c, yx * b + yy * d};
}

void tilt(ScopeFaults& scope, float degrees) {
  const auto cos = static_cast<float>(std::cos(radians(degrees)));
  const auto sin = static_cast<float>(std::sin(radians(degrees)));
  deflect(scope, cos, -sin, sin, cos);
}

constexpr auto faults = std::to_array<FaultSpec>({
    {"ac", "HZ", 0, 1000, 5,
     [](ScopeFaults& s, float hz) { s.display.x_coupling_hz = s.display.y_coupling_hz = hz; }},
    {"z-ac", "HZ", 0, 1000, 20, [](ScopeFaults& s, float hz) { s.display.z_coupling_hz = hz; }},
    {"z-delay", "MICROSECONDS", -profile_limits::delay_us, profile_limits::delay_us, 20,
     [](ScopeFaults& s, float us) { s.display.z_delay_us = us; }},
    {"no-z", "", 0, 0, 0, [](ScopeFaults& s, float) { s.ignores_z = true; }},
    {"invert-z", "", 0, 0, 0,
     [](ScopeFaults& s, float) { std::swap(s.display.z_dark, s.display.z_full); }},
    {"gamma", "POWER", 1 / profile_limits::gamma, profile_limits::gamma, 2.2F,
     [](ScopeFaults& s, float gamma) { s.display.z_gamma = gamma; }},
    {"bandwidth", "HZ", 100, 1e7F, 20000,
     [](ScopeFaults& s, float hz) { s.display.bandwidth_hz = hz; }},
    {"slew", "UNITS_PER_MS", profile_limits::least_slew_per_ms, profile_limits::most_slew_per_ms,
     20, [](ScopeFaults& s, float per_ms) { s.display.slew_per_ms = per_ms; }},
    {"invert-x", "", 0, 0, 0, [](ScopeFaults& s, float) { deflect(s, -1, 0, 0, 1); }},
    {"invert-y", "", 0, 0, 0, [](ScopeFaults& s, float) { deflect(s, 1, 0, 0, -1); }},
    {"rotation", "DEGREES", -360, 360, 5, tilt},
});

const FaultSpec& fault_named(std::string_view name) {
  std::string plain = lower_case(name);
  std::ranges::replace(plain, '_', '-');
  std::vector<std::string> names;
  for (const FaultSpec& fault : faults) {
    if (fault.name == plain) return fault;
    names.emplace_back(fault.name);
  }
  const auto guess = closest(name, names);
  throw UsageError(fmt::format("no fault is named \"{:.40}\"", name),
                   guess ? did_you_mean(*guess) : "choose from " + scope_faults_help());
}

float amount_of(const FaultSpec& fault, std::string_view text) {
  if (fault.unit.empty()) {
    throw UsageError(fmt::format("{} takes no amount", fault.name), "leave out the = and the rest");
  }
  const auto amount = static_cast<float>(parse_number(text).value_or(NAN));
  if (!(amount >= fault.low && amount <= fault.high)) {
    throw UsageError(fmt::format("{} cannot be \"{:.40}\"", fault.name, text),
                     fmt::format("give a number from {} to {}, as in {}={}", fault.low, fault.high,
                                 fault.name, fault.usual));
  }
  return amount;
}

DisplayModel display_for(const ScopeProfile& profile, bool can_blank) {
  const float range = deflection_range(profile);
  DisplayModel display{.x_coupling_hz = profile.x.droop_hz,
                       .y_coupling_hz = profile.y.droop_hz,
                       .z_coupling_hz = profile.z.droop_hz,
                       .matrix = inverted(deflection_matrix(profile)),
                       .z_dark = profile.z.dark * z_range(profile),
                       .z_full = profile.z.full * z_range(profile),
                       .z_delay_us = -profile.z.delay_us,
                       .z_gamma = profile.z.gamma};
  for (float& entry : display.matrix) entry /= range;

  const std::array<RestingExtent, 2> track = resting_extents(profile);
  for (const std::size_t i : {0U, 1U}) {
    // No offset gets through AC coupling, and its cure leaves the slow track a little askew.
    const ScopeProfile::Deflection& axis = i == 0 ? profile.x : profile.y;
    const bool is_coupled = axis.droop_hz > 0;
    display.centre[i] = is_coupled ? 0 : range * axis.offset;
    if (can_blank) continue;
    // The resting track is off the glass, so that a blackout is black with no Z too.
    display.mask_centre[i] = is_coupled ? 0 : range * track[i].centre;
    display.mask_half[i] = (is_coupled ? 0.93F : 0.99F) * range * track[i].half;
  }
  return display;
}

template <class Test>
int first_output(const Routing& routing, Test carries) {
  const auto found = std::ranges::find_if(routing.outputs, carries);
  return found == routing.outputs.end() ? ChannelMap::none
                                        : static_cast<int>(found - routing.outputs.begin());
}

bool is_in_colour(const Program& program) {
  const Rig& rig = program.rig;
  const auto is_moved = [&](ParamId id) {
    const auto moves = [id](const auto& mover) {
      return std::ranges::count(mover.targets, id) > 0;
    };
    return std::ranges::any_of(program.oscillators, moves) ||
           std::ranges::any_of(program.followers, moves);
  };
  for (std::size_t i = 0; i < rig.bones().size(); ++i) {
    const ArtworkSpec& artwork_spec = rig.bones()[i].artwork_spec;
    if (artwork_spec.paint || artwork_spec.raster || artwork_spec.camera) return true;
    for (const ParamId id :
         {param_id("bone.*.red", i), param_id("bone.*.green", i), param_id("bone.*.blue", i)}) {
      if (rig.rest()[id] != 1 || is_moved(id)) return true;
    }
  }
  return !rig.params().names(spec::Family::tone).empty() ||
         as_choice<DepthDisplay>(rig.rest()[param_id("depth.display")]) == DepthDisplay::red_cyan;
}

}  // namespace

Routing virtual_routing(const Program& program) {
  if (!is_in_colour(program)) return {};
  return {{Signal::x, Signal::y, Signal::red, Signal::green, Signal::blue}};
}

ScopeFaults parse_scope_faults(std::string_view text) {
  ScopeFaults scope_faults;
  for (;;) {
    const std::size_t comma = text.find(',');
    const std::string_view entry = text.substr(0, comma);
    const std::size_t equals = entry.find('=');
    const std::string_view name = trimmed(entry.substr(0, equals));
    if (lower_case(name) != "none") {
      const FaultSpec& fault = fault_named(name);
      fault.apply(scope_faults, equals == std::string_view::npos
                                    ? fault.usual
                                    : amount_of(fault, trimmed(entry.substr(equals + 1))));
    }
    if (comma == std::string_view::npos) return scope_faults;
    text.remove_prefix(comma + 1);
  }
}

std::string scope_faults_help() {
  std::string help;
  for (const FaultSpec& fault : faults) {
    help += fmt::format("{}{}{}, ", fault.name, fault.unit.empty() ? "" : "=", fault.unit);
  }
  return help + "none";
}

ScreenSetup virtual_scope(const OutputSetup& output,
                          const std::optional<ScopeFaults>& scope_faults) {
  const Routing& routing = output.routing;
  const auto output_of = [&](Signal signal) {
    return first_output(routing, [signal](Signal other) { return other == signal; });
  };
  ChannelMap channel_map{.channels = routing.channels(),
                         .x = output_of(Signal::x),
                         .y = output_of(Signal::y),
                         .z = ChannelMap::none,
                         .drive = output_of(Signal::slit)};
  for (const Signal eye : {Signal::x_left, Signal::x_right}) {
    if (channel_map.x == ChannelMap::none) channel_map.x = output_of(eye);
  }
  if (!(scope_faults && scope_faults->ignores_z)) {
    channel_map.z = first_output(routing, is_light);
    channel_map.colours = {output_of(Signal::red), output_of(Signal::green),
                           output_of(Signal::blue)};
  }
  return {.rate_hz = output.rate_hz,
          .channel_map = channel_map,
          .display = scope_faults
                         ? scope_faults->display
                         : display_for(within_limits(output.profile), routing.can_blank())};
}

double whole_picture_s(const Values& values) {
  return (values[param_id("clock.interlace")] != 0 ? 2.0 : 1.0) / values[param_id("clock.refresh")];
}

}  // namespace animac
