#include "app/harness/harness_fitter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "load/text/toml/file.hpp"
#include "media/toml_append.hpp"

namespace animac {
namespace {

constexpr int top_position = 16383;
constexpr int jitter = top_position / 50;      // nobody holds a limb quite still
constexpr int least_move = top_position / 12;  // of a sensor that follows the joint
constexpr double hold_s = 0.8;
constexpr double discovery_s = 1.5;  // long enough for every sensor to report
constexpr double give_up_s = 8;

}  // namespace

HarnessFitter::HarnessFitter(std::vector<FitMove> moves,
                             std::function<void(const std::string&)> say)
    : moves_(std::move(moves)), say_(std::move(say)) {
  ask_to_stand();
}

void HarnessFitter::ask_to_stand() {
  step_ = Step::stand;
  say_("Stand straight, with your arms down, and hold still.");
}

void HarnessFitter::receive(Knob knob, int position, double time_s) {
  if (step_ == Step::wait) {
    last_move_s_ = time_s;
    ask_to_stand();
  }
  const auto [entry, is_new] = sensors_.emplace(knob, Sensor{position, position, position});
  Sensor& sensor = entry->second;
  sensor.position = position;
  if (!is_new && std::abs(position - sensor.anchor) <= jitter) return;
  sensor.anchor = position;
  last_move_s_ = time_s;
}

void HarnessFitter::ask(double time_s) {
  step_ = Step::pose;
  asked_s_ = time_s;
  if (!is_done())
    say_(
        fmt::format("{} of {}: {}, and hold it.", next_ + 1, moves_.size(), moves_[next_].request));
}

void HarnessFitter::evaluate_pose(double time_s) {
  const auto travel_of = [](const auto& entry) {
    return entry.second.is_taken ? 0 : std::abs(entry.second.position - entry.second.straight);
  };
  auto& [knob, sensor] = *std::ranges::max_element(sensors_, {}, travel_of);
  const int way = travel_of(std::pair(knob, sensor));
  if (way < least_move) {
    if (time_s - asked_s_ < give_up_s) return;
    say_("No new sensor moved, so that joint is left out. Stand straight.");
    ++next_;
  } else if (std::ranges::count_if(
                 sensors_, [&](const auto& entry) { return 3 * travel_of(entry) > 2 * way; }) > 1) {
    say_("Two sensors moved about as far. Stand straight, and then move only that joint.");
  } else {
    say_(fmt::format("That is sensor {}. Stand straight.", knob.number));
    joints_.push_back({moves_[next_++], knob, sensor.straight, sensor.position});
    sensor.is_taken = true;
  }
  step_ = Step::come_back;
  asked_s_ = time_s;
  last_move_s_ = time_s + hold_s;  // time to read the prompt
}

void HarnessFitter::service(double time_s) {
  if (is_done() || step_ == Step::wait || sensors_.empty()) return;
  const bool is_held = time_s - last_move_s_ >= (step_ == Step::stand ? discovery_s : hold_s);
  if (step_ == Step::pose) {
    if (is_held) evaluate_pose(time_s);
    return;
  }
  const bool is_straight = std::ranges::all_of(sensors_, [](const auto& entry) {
    return std::abs(entry.second.position - entry.second.straight) < least_move;
  });
  // A slipped strap never returns to its position, so after a timeout this pose is taken as
  // straight.
  if (!is_held || (step_ == Step::come_back && !is_straight && time_s - asked_s_ < give_up_s))
    return;
  for (auto& entry : sensors_) entry.second.straight = entry.second.position;
  ask(time_s);
}

std::string HarnessFitter::map_text(const Program& program) const {
  const ParamTable& params = program.rig.params();
  std::string text =
      fmt::format("# A harness, as fitted to its wearer.\nformat = {}\n", newest_format);
  for (const auto& [move, knob, straight, posed] : joints_) {
    const std::vector<ParamId> ids = params.match(move.target);
    const double slope = (move.posed - move.straight) / (posed - straight);
    // Rounded, or a fused multiply-add would leave 1e-15 for 0.
    const auto value_at = [&, start = move.straight, from = straight](double position) {
      return std::round(1e6 * (start + slope * (position - from))) / 1e6 + 0.0;
    };
    const double first = value_at(0), last = value_at(top_position);
    // An absolute range must lie within the parameter's limits, and clipping it would change the
    // slope.
    const Range limits = params.spec(ids.front()).limits;
    const bool adds = std::min(first, last) < limits.min || std::max(first, last) > limits.max;
    const double base = adds ? program.rig.rest()[ids.front()] : 0;
    const std::string head =
        fmt::format("\n[[control]]\ncc = {}\nbits = 14\nchannel = {}\n", knob.number, knob.channel);
    text +=
        fmt::format("{}target = {}\nrange = [{:.6g}, {:.6g}]\n{}", head, toml_quoted(move.target),
                    first - base, last - base, adds ? "add = true\n" : "");

    std::vector<std::string> depths;
    for (std::size_t i = 0; i < program.oscillators.size(); ++i) {
      if (std::ranges::find_first_of(program.oscillators[i].targets, ids) !=
          program.oscillators[i].targets.end())
        depths.push_back(toml_quoted(params.path(params.id("oscillator.*.depth", i))));
    }
    if (!depths.empty())
      text += fmt::format("{}target = [{}]\nrange = [0, 0]\n", head, fmt::join(depths, ", "));
  }
  return text;
}

}  // namespace animac
