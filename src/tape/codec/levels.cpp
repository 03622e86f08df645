#include "tape/codec/levels.hpp"

#include <bit>
#include <utility>
#include <vector>

#include "tape/codec/equalizer.hpp"

namespace animac {
namespace {

constexpr float pilot = 0.5F;  // then its opposite: together they give a track's gain and offset
constexpr int pilot_gates = 2;
constexpr double gear_step = 1.0 / 64;
constexpr int highest_gear = 102;  // enough for the largest value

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

// With these signs a track's levels add up to an integer. The signs balance over any run of gates,
// so that a small error in the offset does not build up.
double check_sign(unsigned gate) noexcept { return std::popcount(gate) % 2 == 0 ? 1 : -1; }

// As a level. No knob spans less than 0.3 of one, so this is 1% of any travel.
constexpr double most_error = 0.003;
constexpr double most_zero = 0.002;  // leaves room for the error in what is then taken as 0
constexpr double least_gain = 0.004;

// Takes out the gain and the offset. False if it may be too far out, or fails its check.
bool restore(TrackReading& track) noexcept {
  const double gain = (track.levels[0] - track.levels[1]) / (2 * pilot);
  const double offset = (track.levels[0] + track.levels[1]) / 2;
  if (!(std::abs(gain) > least_gain)) return false;
  // Rounding to 16 bits with no dither shows in no gate's shape. It may have come before a gain.
  const bool has_16_bits = std::remainder(track.levels[0], 1.0 / 32768) == 0;
  const double rounding = 1e-5 * (has_16_bits ? 1 : std::min(2 * std::abs(gain), 1.0));
  double sum = 0;
  for (int gate = 0; double& level : track.levels) {
    level = (level - offset) / gain;
    sum += check_sign(gate++) * level;
  }
  track.noise = std::max(track.noise, rounding) / std::abs(gain);
  track.zero /= std::abs(gain);
  track.error = std::max(track.error / std::abs(gain), 6 * track.noise);
  // Noise in the pilots counts once for each unit of the sum.
  const double allowed =
      10 * track.noise * std::sqrt(static_cast<double>(track.levels.size()) + 2 * sum * sum);
  return track.error <= most_error && std::abs(track.levels.back()) <= track.error &&
         std::abs(std::remainder(sum, 1.0)) <= allowed;
}

// The levels as they stand, which for an untouched tape is exact. Nothing if a filter or dither has
// been at it: that leaves more uneven gates than a click or a splice does.
struct PlainReading {
  TrackReading track;
  int uneven = 0;
};

std::optional<PlainReading> read_plain(const GateReader& gates, int number, int count) {
  PlainReading plain;
  plain.track.levels.reserve(count);
  for (int gate = 0; gate < count; ++gate) {
    const GateReading reading = gates.read(number, gate);
    plain.track.levels.push_back(static_cast<float>(reading.level));
    if (reading.spread != 0 && ++plain.uneven > 2) return std::nullopt;
  }
  return plain;
}

// An echo that comes whole gates late leaves them flat, but at other levels.
bool has_echo(std::span<const double> clock, std::span<const double> written) noexcept {
  const double gain = (clock[0] - clock[1]) / (written[0] - written[1]);
  const double offset = (clock[0] + clock[1]) / 2;
  return !std::ranges::equal(clock, written, [&](double level, double wanted) {
    return std::abs((level - offset) / gain - wanted) <= most_error / 4;
  });
}

// The first `count` tracks after the clock, as they were written. Empty if one is damaged.
std::vector<TrackReading> restored_tracks(const GateReader& gates, int count, int length) {
  const std::vector<double> written = clock_levels(gates, length);
  const std::optional<PlainReading> clock = read_plain(gates, 0, length);
  if (clock && clock->uneven == 0 && has_echo(clock->track.levels, written)) return {};
  std::optional<Equalizer> equalizer;
  std::vector<TrackReading> tracks;
  for (int number = 1; number <= count; ++number) {
    if (std::optional<PlainReading> plain = read_plain(gates, number, length);
        plain && (clock || plain->uneven == 0)) {
      if (plain->uneven > 0) return {};
      tracks.push_back(std::move(plain->track));
    } else {
      if (!equalizer) equalizer.emplace(gates, written);
      tracks.push_back(equalizer->read(number));
    }
    if (!restore(tracks.back())) return {};
  }
  return tracks;
}

// Past which a level is surely wrong, since the error is only an estimate.
double widest_error(const TrackReading& track) noexcept {
  return std::min(2 * track.error, most_error);
}

// What a slot that can hold only some levels must have held.
std::optional<double> known_level(const TapeLayout& layout, const TapeLayout::Slot& slot,
                                  double level) noexcept {
  if (slot.run < 0) return slot.run == TapeLayout::Slot::digit ? digit_level(slot.member) : 0;
  if (slot.member == TapeLayout::Slot::gear) return gear_level(gear_at(level));
  const TapeLayout::Run& run = layout.runs()[slot.run];
  if (run.row->kind != Kind::choice) return std::nullopt;
  return std::ldexp(run.row->constrain(std::ldexp(level, run.exponent)), -run.exponent);
}

// Reads the first `count` digits of a directory.
std::optional<LayoutError> read_digits(const TapeLayout& plain, const GateReader& gates,
                                       std::size_t count, std::vector<int>& digits) {
  const int last_track = plain.place_of_digit(count - 1).first;
  if (std::cmp_greater_equal(last_track, gates.tape_samples.width))
    return LayoutError::too_few_tracks;
  const std::vector<TrackReading> tracks = restored_tracks(gates, last_track, plain.gates());
  if (tracks.empty()) return LayoutError::damaged;
  digits.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto [track, slot] = plain.place_of_digit(i);
    digits[i] = digit_at(tracks[track - 1].levels[pilot_gates + slot]);
  }
  return std::nullopt;
}

}  // namespace

void write_levels(const TapeLayout& layout, std::span<const float> lanes, std::span<float> samples,
                  std::size_t width) {
  std::vector<int> exponents;
  for (int number = 0; const TapeLayout::Run& run : layout.runs()) {
    float largest = 0;
    for (int member = 0; run.geared && member < static_cast<int>(run.count); ++member)
      largest = std::max(largest, std::abs(lanes[layout.lane({number, member})]));
    exponents.push_back(exponent_for(largest, run.exponent));
    ++number;
  }
  const auto level_of = [&](const TapeLayout::Slot& slot) {
    if (slot.run < 0) return slot.run == TapeLayout::Slot::digit ? digit_level(slot.member) : 0.0F;
    const int exponent = exponents[slot.run];
    return slot.member == TapeLayout::Slot::gear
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
    for (const TapeLayout::Slot& slot : layout.slots(track)) hold(level_of(slot));
    hold(static_cast<float>(-check_sign(gate) * std::remainder(sum, 1.0)));
  }
}

bool read_levels(const TapeLayout& layout, const GateReader& gates, Values& lanes) {
  const std::vector<TrackReading> tracks =
      restored_tracks(gates, layout.tracks() - 1, layout.gates());
  if (tracks.empty()) return false;

  const auto each_slot = [&](const auto& visit) {
    for (int number = 1; const TrackReading& track : tracks) {
      auto level = track.levels.begin() + pilot_gates;
      for (const TapeLayout::Slot& slot : layout.slots(number++)) visit(slot, *level++, track);
    }
  };
  std::vector<int> gears(layout.runs().size());
  bool is_sound = true;
  each_slot([&](const TapeLayout::Slot& slot, double level, const TrackReading& track) {
    if (slot.member == TapeLayout::Slot::gear) gears[slot.run] = gear_at(level);
    if (const std::optional<double> known = known_level(layout, slot, level))
      is_sound &= std::abs(level - *known) <= widest_error(track);
  });
  if (!is_sound) return false;
  lanes.resize(layout.lanes().size());
  each_slot([&](const TapeLayout::Slot& slot, double level, const TrackReading& track) {
    if (slot.run < 0 || slot.member == TapeLayout::Slot::gear) return;
    const TapeLayout::Run& run = layout.runs()[slot.run];
    // Noise must not give a line a skin, or turn "auto" into a number.
    const double zero = run.row->words.empty() || track.zero == 0 ? std::min(track.zero, most_zero)
                                                                  : widest_error(track);
    if (run.row->kind == Kind::number && std::abs(level) < zero) level = 0;
    lanes[layout.lane(slot)] =
        run.row->constrain(std::ldexp(level, run.exponent + gears[slot.run]));
  });
  return true;
}

std::variant<TapeLayout, LayoutError> read_layout(const ClockWord& word, const GateReader& gates) {
  MemberNames member_names;
  member_names[spec::Family::bone] = numbered_names(word.bones);
  const LaneList first_lanes(std::move(member_names));
  TapeLayout plain(first_lanes, TapeDirectory::of(first_lanes), word.gates);
  if (word.version == 1) return plain;

  std::vector<int> digits;
  if (const auto error = read_digits(plain, gates, TapeDirectory::opening_digits, digits))
    return *error;
  if (const auto error = read_digits(plain, gates, TapeDirectory::length(digits), digits))
    return *error;
  const std::optional<TapeDirectory> directory = TapeDirectory::parse(digits);
  if (!directory) return LayoutError::damaged;
  if (std::ranges::count(directory->entries, nullptr, &TapeDirectory::Entry::row) > 0)
    return LayoutError::unknown_row;
  std::optional<LaneList> lanes = directory->lanes(word.bones);
  if (!lanes) return LayoutError::damaged;
  return TapeLayout(std::move(*lanes), *directory, word.gates);
}

}  // namespace animac
