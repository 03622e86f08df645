#include "tape/levels.hpp"

#include <bit>
#include <utility>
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

float digit_level(int digit) noexcept { return (static_cast<float>(digit) - 7.5F) / 16; }

int digit_at(double level) noexcept {
  return static_cast<int>(std::clamp(16 * level + 8, 0.0, 15.0));
}

// With these signs a track's levels add up to a whole number. They balance over any stretch, so
// that a small error in the offset does not build up.
double check_sign(unsigned gate) noexcept { return std::popcount(gate) % 2 == 0 ? 1 : -1; }

// How much a track's samples have been changed.
struct Wear {
  double sum;   // allowed in the check, for each of a hundred gates
  double zero;  // what is this near 0, as a share of its row's travel, was 0
};
constexpr Wear rounded{0.005, 0.0003};
constexpr Wear resampled{0.03, 0.002};
constexpr Wear muffled{0.1, 0.01};  // at a rate below 44.1 kHz

// The levels of one track's gates as they were read, and in the end as they were written.
struct Track {
  std::span<double> levels;
  double ripple = 0;  // the worst of any gate
  double spread = 0;  // likewise; with none, 0 is still 0
  Wear wear = rounded;

  double offset() const noexcept { return (levels[0] + levels[1]) / 2; }
  double gain() const noexcept { return (levels[0] - levels[1]) / (2 * pilot); }
  double sag() const noexcept { return offset() - levels.back(); }
};

Track read_track(const GateReader& gates, int number, std::span<double> levels) noexcept {
  Track track{levels};
  for (int gate = 0; gate < std::ssize(levels); ++gate) {
    const GateReading reading = gates.read(number, gate);
    levels[gate] = static_cast<float>(reading.level);
    track.ripple = std::max(track.ripple, reading.ripple);
    track.spread = std::max(track.spread, reading.spread);
  }
  return track;
}

// Whether the closing gates have sagged, and the clock agrees that droop is why.
bool droops(std::span<const Track> tracks, const ClockWear& clock) noexcept {
  constexpr double least_share = 0.0001;  // a corner of 0.1 Hz
  return clock.droop > least_share && std::ranges::any_of(tracks, [](const Track& track) {
           return std::abs(track.sag()) > 0.002 * std::abs(track.gain());
         });
}

// Most inputs are AC-coupled. Two such stages, or a steeper filter, also leave a slope.
void undo_droop(Track& track, double share) noexcept {
  double area = 0;
  for (double& level : track.levels) {
    area += level;
    level += (area - level / 2) * share;
  }
  const auto length = static_cast<double>(track.levels.size());
  const double most = (0.002 + share * length * share * length / 2) * std::abs(track.gain());
  const double slope = std::clamp(track.sag(), -most, most) / (length - 1.5);
  for (int gate = 0; double& level : track.levels) level += slope * gate++;
}

// The clock says how flat to expect it, so that damage to a track cannot pass for its wear.
bool is_flat(const Track& track, const ClockWear& clock) noexcept {
  const double gain = std::abs(track.gain());
  if (clock.rings) return track.ripple <= 0.4 * gain;
  return track.spread <= 0.001 * gain + 5 * clock.spread * std::max(gain / clock.gain, 1.0);
}

// Takes out the gain and the offset. False if it is damaged.
bool restore(Track& track) noexcept {
  const double gain = track.gain();
  const double offset = track.offset();
  if (!(std::abs(gain) > 0.004)) return false;
  double sum = 0;
  for (int gate = 0; double& level : track.levels) {
    level = (level - offset) / gain;
    sum += check_sign(gate++) * level;
  }
  const double allowed =
      track.wear.sum * std::max(static_cast<double>(track.levels.size()) / 100, 1.0);
  return std::abs(track.levels.back()) <= allowed && std::abs(std::remainder(sum, 1.0)) <= allowed;
}

// The first so many after the clock, as they were written. None if one is damaged.
std::vector<Track> restored_tracks(const GateReader& gates, int count, std::size_t length,
                                   std::vector<double>& levels) {
  levels.resize(length * count);
  std::vector<Track> tracks;
  tracks.reserve(count);
  for (int i = 0; i < count; ++i)
    tracks.push_back(read_track(gates, i + 1, std::span(levels).subspan(i * length, length)));
  const ClockWear clock = wear_of_clock(gates);
  const bool sags = droops(tracks, clock);
  for (Track& track : tracks) {
    if (sags) undo_droop(track, clock.droop);
    if (sags || clock.rings) track.wear = gates.stretch.rate_hz < 44100 ? muffled : resampled;
    if (!is_flat(track, clock) || !restore(track)) return {};
  }
  return tracks;
}

// Reads the first so many of a directory's digits.
std::optional<LayoutFault> read_digits(const Layout& plain, const GateReader& gates,
                                       std::size_t count, std::vector<int>& digits) {
  const int last_track = plain.place_of_digit(count - 1).first;
  if (std::cmp_greater_equal(last_track, gates.stretch.width)) return LayoutFault::too_few_tracks;
  std::vector<double> levels;
  const std::vector<Track> tracks = restored_tracks(gates, last_track, plain.gates(), levels);
  if (tracks.empty()) return LayoutFault::damaged;
  digits.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto [track, slot] = plain.place_of_digit(i);
    digits[i] = digit_at(tracks[track - 1].levels[pilot_gates + slot]);
  }
  return std::nullopt;
}

// Noise must not give a line a skin, or turn "auto" into a number.
double cleaned(double value, const Layout::Run& run, int gear, const Track& track) noexcept {
  const ParamSpec& row = *run.row;
  if (track.spread == 0 || row.kind != Kind::number) return value;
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
    if (slot.run < 0) return slot.run == Layout::Slot::digit ? digit_level(slot.member) : 0.0F;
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
  }
}

bool read_levels(const Layout& layout, const GateReader& gates, Values& lanes) {
  std::vector<double> levels;
  const std::vector<Track> tracks =
      restored_tracks(gates, layout.tracks() - 1, layout.gates(), levels);
  if (tracks.empty()) return false;

  const auto each_slot = [&](const auto& visit) {
    for (int number = 1; const Track& track : tracks) {
      auto level = track.levels.begin() + pilot_gates;
      for (const Layout::Slot& slot : layout.slots(number++)) visit(slot, *level++, track);
    }
  };
  std::vector<int> gears(layout.runs().size());
  bool has_its_directory = true;
  each_slot([&](const Layout::Slot& slot, double level, const Track& /*track*/) {
    if (slot.member == Layout::Slot::gear) gears[slot.run] = gear_at(level);
    if (slot.run == Layout::Slot::digit) has_its_directory &= digit_at(level) == slot.member;
  });
  if (!has_its_directory) return false;
  lanes.resize(layout.lanes().size());
  each_slot([&](const Layout::Slot& slot, double level, const Track& track) {
    if (slot.run < 0 || slot.member == Layout::Slot::gear) return;
    const Layout::Run& run = layout.runs()[slot.run];
    const double value = std::ldexp(level, run.exponent + gears[slot.run]);
    lanes[layout.lane(slot)] = run.row->admit(cleaned(value, run, gears[slot.run], track));
  });
  return true;
}

std::variant<Layout, LayoutFault> read_layout(const ClockWord& word, const GateReader& gates) {
  Roster roster;
  roster[spec::Family::bone] = numbered_names(word.bones);
  const LaneList first_lanes(std::move(roster));
  Layout plain(first_lanes, Directory::of(first_lanes), word.gates);
  if (word.version == 1) return plain;

  std::vector<int> digits;
  if (const auto fault = read_digits(plain, gates, Directory::opening_digits, digits))
    return *fault;
  if (const auto fault = read_digits(plain, gates, Directory::length(digits), digits))
    return *fault;
  const std::optional<Directory> directory = Directory::parse(digits);
  if (!directory) return LayoutFault::damaged;
  if (std::ranges::count(directory->entries, nullptr, &Directory::Entry::row) > 0)
    return LayoutFault::unknown_row;
  std::optional<LaneList> lanes = directory->lanes(word.bones);
  if (!lanes) return LayoutFault::damaged;
  return Layout(std::move(*lanes), *directory, word.gates);
}

}  // namespace animac
