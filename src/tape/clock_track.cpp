#include "tape/clock_track.hpp"

#include <array>
#include <bitset>
#include <numeric>

#include "tape/crc.hpp"

namespace animac {
namespace {

constexpr float pulse_level = 0.75F;
constexpr float symbol_step = 0.1875F;  // four levels, all well inside the pulse
constexpr int pulse_gates = 2;          // up and then down, so that the crossing marks the time
constexpr float faintest_pulse = 0.004F;

struct Field {
  int ClockWord::* member;
  int bits;
};
constexpr auto fields = std::to_array<Field>({{&ClockWord::version, 4},
                                              {&ClockWord::early, 14},
                                              {&ClockWord::count, 14},
                                              {&ClockWord::gates, 9},
                                              {&ClockWord::bones, 13},
                                              {&ClockWord::sound_tracks, 6},
                                              {&ClockWord::names, 16}});
constexpr int field_bits = 76;
constexpr int word_bits = field_bits + 16;
using Bits = std::bitset<word_bits>;  // in the order in which they are sent

unsigned crc_of(const Bits& bits, int count) noexcept {
  TapeCrc crc;
  for (int i = 0; i < count; ++i) crc.add(bits[i]);
  return crc.value;
}

std::optional<ClockWord> read_word(const GateReader& gates) noexcept {
  const double up = gates.read(0, 0).level;
  const double down = gates.read(0, 1).level;
  const double gain = (up - down) / (2 * pulse_level);
  const double offset = (up + down) / 2;
  Bits bits;
  for (int i = 0; i < word_bits; i += 2) {
    const double level = (gates.read(0, pulse_gates + i / 2).level - offset) / gain;
    const double symbol = level / symbol_step + 2;
    if (!(symbol >= 0 && symbol < 4)) return std::nullopt;
    bits[i] = symbol >= 2;
    bits[i + 1] = static_cast<int>(symbol) % 2 != 0;
  }
  if (crc_of(bits, word_bits) != 0) return std::nullopt;

  ClockWord word;
  int next = 0;
  for (const auto& [member, count] : fields) {
    word.*member = 0;
    for (int i = 0; i < count; ++i) word.*member = 2 * (word.*member) + (bits[next++] ? 1 : 0);
  }
  const bool fits = word.gates >= least_gates && word.gates <= most_gates &&
                    word.bones <= static_cast<int>(max_bones) && word.early < tape_sample;
  return word.version > tape_version || (word.version > 0 && fits) ? std::optional(word)
                                                                   : std::nullopt;
}

using Levels = std::array<double, pulse_gates + word_bits / 2>;

double dot(const Levels& a, const Levels& b) noexcept {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Takes out of `levels` all that a multiple of `part` explains.
void remove_part(Levels& levels, const Levels& part) noexcept {
  const double share = dot(levels, part) / dot(part, part);
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] -= share * part[i];
}

// By least squares, since what was written is known. Earlier frames leave an offset and a slope.
double droop_of(Levels levels) noexcept {
  const double gain = (levels[0] - levels[1]) / (2 * pulse_level);
  const double offset = (levels[0] + levels[1]) / 2;
  Levels flat{};
  Levels slope{};
  Levels written{pulse_level, -pulse_level};
  Levels area{};
  double sum = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    flat[i] = 1;
    slope[i] = static_cast<double>(i) - (levels.size() - 1) / 2.0;
    if (i >= pulse_gates)
      written[i] = (std::floor((levels[i] - offset) / gain / symbol_step) + 0.5) * symbol_step;
    area[i] = sum + levels[i] / 2;
    sum += levels[i];
  }
  for (const Levels* known : {&flat, &slope}) remove_part(written, *known);
  for (const Levels* known : {&flat, &slope, &written}) remove_part(area, *known);
  return -dot(levels, area) / dot(area, area);
}

}  // namespace

int hash_of_names(std::span<const std::string> bones) noexcept {
  TapeCrc crc;
  for (const std::string& name : bones) crc.add_name(name);
  return static_cast<int>(crc.value);
}

void write_clock(const ClockWord& word, std::span<float> samples, std::size_t width) noexcept {
  Bits bits;
  int next = 0;
  const auto put = [&](unsigned value, unsigned count) {
    while (count-- > 0) bits[next++] = ((value >> count) & 1U) != 0;
  };
  for (const auto& [member, count] : fields) put(word.*member, count);
  put(crc_of(bits, field_bits), word_bits - field_bits);

  hold_gate(samples, width, 0, 0, pulse_level);
  hold_gate(samples, width, 0, 1, -pulse_level);
  for (int i = 0; i < word_bits; i += 2) {
    const float symbol = (bits[i] ? 2.0F : 0.0F) + (bits[i + 1] ? 1.0F : 0.0F);
    hold_gate(samples, width, 0, pulse_gates + i / 2, (symbol - 1.5F) * symbol_step);
  }
}

ClockWear wear_of_clock(const GateReader& gates) noexcept {
  Levels levels{};
  Levels spreads{};
  for (int gate = 0; gate < std::ssize(levels); ++gate) {
    const GateReading reading = gates.read(0, gate);
    levels[gate] = reading.level;
    spreads[gate] = reading.spread;
  }
  const double gain = std::abs(levels[0] - levels[1]) / (2 * pulse_level);
  const auto uneven =
      std::ranges::count_if(spreads, [&](double spread) { return spread > 0.001 * gain; });
  return {.gain = gain,
          .spread = std::accumulate(spreads.begin(), spreads.end(), 0.0) / spreads.size(),
          .droop = droop_of(levels),
          .rings = uneven >= std::ssize(spreads) / 6 || gates.stretch.rate_hz != tape_rate_hz};
}

// Either way up, since some recorders invert.
std::optional<Pulse> find_pulse(const Stretch& stretch, std::ptrdiff_t from,
                                std::ptrdiff_t to) noexcept {
  const double gate = stretch.gate_length();
  const double to_crossing = gate * (gate_samples - 0.5) / gate_samples;
  const auto half = static_cast<std::ptrdiff_t>(gate / 2);
  const auto lead = static_cast<std::ptrdiff_t>(to_crossing);
  for (std::ptrdiff_t i = from + lead; i < to + lead; ++i) {
    const float before = stretch.at(i, 0);
    const float after = stretch.at(i + 1, 0);
    if ((before > 0) == (after > 0)) continue;
    const float up = stretch.at(i + 1 - half, 0);
    const float down = stretch.at(i + half, 0);
    if (!(std::abs(up) > faintest_pulse && std::abs(up + down) < std::abs(up) / 2)) continue;
    const double place = static_cast<double>(i) + before / (double{before} - after) - to_crossing;
    if (!std::isfinite(place)) continue;
    if (const auto word = read_word({stretch, place})) return Pulse{place, *word};
  }
  return std::nullopt;
}

}  // namespace animac
