#include "tape/levels.hpp"

#include <bit>
#include <limits>
#include <numeric>
#include <vector>

namespace animac {
namespace {

constexpr float pilot = 0.5F;  // then its opposite: together they give a track's gain and offset
constexpr int pilot_gates = 2;
constexpr double gear_step = 1.0 / 64;
constexpr int highest_gear = 102;  // takes in the largest value

// 0, 1, -1, 2, -2 and so on, so that the usual gears lie where a wrong gain matters least.
float gear_level(int gear) noexcept {
  const int steps = gear % 2 != 0 ? (gear + 1) / 2 : -gear / 2;
  return static_cast<float>(steps * gear_step);
}

int gear_at(double level) noexcept {
  const auto steps = static_cast<int>(std::lround(std::clamp(level, -1.0, 1.0) / gear_step));
  return std::min(steps > 0 ? 2 * steps - 1 : -2 * steps, highest_gear);
}

// With these signs a track's levels add up to a whole number. They balance over any stretch, so
// that a small error in the offset does not build up.
double check_sign(unsigned gate) noexcept { return std::popcount(gate) % 2 == 0 ? 1 : -1; }

// How much a track's samples have been changed.
struct Wear {
  double ripple;  // allowed in a gate
  double sum;     // allowed in the check, for each of a hundred gates
  double zero;    // what is this near 0, as a share of its row's travel, was 0
};
constexpr Wear rounded{0.01, 0.005, 0.0003};
constexpr Wear resampled{0.4, 0.03, 0.002};

// The levels of one track's gates as they were read, and in the end as they were written.
struct Track {
  std::span<double> levels;
  double ripple = 0;  // the worst of any gate; with none, 0 is still 0
  double pilot_ripple = 0;
  Wear wear = rounded;

  double offset() const noexcept { return (levels[0] + levels[1]) / 2; }
  double gain() const noexcept { return (levels[0] - levels[1]) / (2 * pilot); }
};

Track read_track(const GateReader& gates, int number, std::span<double> levels) noexcept {
  Track track{levels};
  for (int gate = 0; gate < std::ssize(levels); ++gate) {
    const GateReading reading = gates.read(number, gate);
    levels[gate] = static_cast<float>(reading.level);
    track.ripple = std::max(track.ripple, reading.ripple);
    if (gate < pilot_gates) track.pilot_ripple = track.ripple;
  }
  return track;
}

// Most inputs are AC-coupled: each level sags by a share of the area before it. The closing gates,
// which were 0, tell that share.
bool undo_droop(std::span<Track> tracks) noexcept {
  double product = 0;
  double square = 0;
  bool droops = false;
  for (const Track& track : tracks) {
    const std::span<const double> levels = track.levels;
    const double sag = track.offset() - levels.back();
    const double area = std::accumulate(levels.begin(), levels.end(), 0.0) - levels.back() / 2 -
                        (3 * levels[0] + levels[1]) / 4;
    product += sag * area;
    square += area * area;
    droops = droops || std::abs(sag) > 0.002 * std::abs(track.gain());
  }
  constexpr double worst_share = 0.03;  // a corner of 30 Hz
  if (!droops || !(std::abs(product) < worst_share * square)) return false;
  for (const Track& track : tracks) {
    double area = 0;
    for (double& level : track.levels) {
      area += level;
      level += (area - level / 2) * product / square;
    }
  }
  return true;
}

// Takes out the gain and the offset. False if it is damaged.
bool restore(Track& track, bool is_worn) noexcept {
  const double gain = track.gain();
  const double offset = track.offset();
  if (!(std::abs(gain) > 0.004)) return false;
  if (is_worn || track.pilot_ripple > 0.001 * std::abs(gain)) track.wear = resampled;
  double sum = 0;
  for (int gate = 0; double& level : track.levels) {
    level = (level - offset) / gain;
    sum += check_sign(gate++) * level;
  }
  const double allowed =
      track.wear.sum * std::max(static_cast<double>(track.levels.size()) / 100, 1.0);
  return track.ripple <= track.wear.ripple * std::abs(gain) &&
         std::abs(track.levels.back()) <= allowed && std::abs(std::remainder(sum, 1.0)) <= allowed;
}

// Noise must not give a line a skin, or turn "auto" into a number.
double cleaned(double value, const Layout::Run& run, int gear, const Track& track) noexcept {
  const ParamSpec& row = *run.row;
  if (track.ripple == 0 || row.kind != Kind::number) return value;
  const double share = row.words.empty() ? track.wear.zero : 10 * track.wear.zero;
  return std::abs(value) < std::ldexp(share * (row.travel.max - row.travel.min), gear) ? 0 : value;
}

}  // namespace

void write_levels(const Layout& layout, std::span<const float> lanes, std::span<float> samples,
                  std::size_t width) {
  std::vector<int> exponents;
  for (int number = 0; const Layout::Run& run : layout.runs()) {
    float largest = 0;
    for (int member = 0; run.geared && member < static_cast<int>(run.count); ++member)
      largest = std::max(largest, std::abs(lanes[layout.lane({number, member})]));
    exponents.push_back(exponent_for(largest, run.exponent));
    ++number;
  }
  const auto level_of = [&](const Layout::Slot& slot) {
    if (slot.run < 0) return 0.0F;
    const int exponent = exponents[slot.run];
    return slot.member == Layout::Slot::gear
               ? gear_level(exponent - layout.runs()[slot.run].exponent)
               : std::ldexp(lanes[layout.lane(slot)], -exponent);
  };
  for (int track = 1; track < layout.tracks(); ++track) {
    int gate = 0;
    double sum = 0;
    const auto hold = [&](float level) {
      sum += check_sign(gate) * level;
      hold_gate(samples, width, track, gate++, level);
    };
    hold(pilot);
    hold(-pilot);
    for (const Layout::Slot& slot : layout.slots(track)) hold(level_of(slot));
    hold(static_cast<float>(-check_sign(gate) * std::remainder(sum, 1.0)));
    hold(0);
  }
}

bool read_levels(const Layout& layout, const GateReader& gates, Values& lanes) {
  const std::size_t length = layout.gates();
  std::vector<double> levels(length * layout.tracks());
  std::vector<Track> tracks;
  tracks.reserve(layout.tracks());
  for (int number = 1; number < layout.tracks(); ++number)
    tracks.push_back(read_track(gates, number, std::span(levels).subspan(number * length, length)));
  const bool is_worn = undo_droop(tracks) || gates.stretch.rate_hz != tape_rate_hz;
  if (!std::ranges::all_of(tracks, [&](Track& track) { return restore(track, is_worn); }))
    return false;

  const auto each_slot = [&](const auto& visit) {
    for (int number = 1; const Track& track : tracks) {
      auto level = track.levels.begin() + pilot_gates;
      for (const Layout::Slot& slot : layout.slots(number++)) visit(slot, *level++, track);
    }
  };
  std::vector<int> gears(layout.runs().size());
  each_slot([&](const Layout::Slot& slot, double level, const Track& /*track*/) {
    if (slot.member == Layout::Slot::gear) gears[slot.run] = gear_at(level);
  });
  lanes.assign(lane_count(layout.bones()), std::numeric_limits<float>::quiet_NaN());
  each_slot([&](const Layout::Slot& slot, double level, const Track& track) {
    if (slot.run < 0 || slot.member == Layout::Slot::gear) return;
    const Layout::Run& run = layout.runs()[slot.run];
    const double value = std::ldexp(level, run.exponent + gears[slot.run]);
    lanes[layout.lane(slot)] = run.row->admit(cleaned(value, run, gears[slot.run], track));
  });
  return true;
}

}  // namespace animac
