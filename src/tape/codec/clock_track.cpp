#include "tape/codec/clock_track.hpp"

#include <array>
#include <bitset>

#include "tape/codec/clock_search.hpp"
#include "tape/codec/crc.hpp"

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
using Bits = std::bitset<word_bits>;  // in transmission order

unsigned crc_of(const Bits& bits, int count) noexcept {
  TapeCrc crc;
  for (int i = 0; i < count; ++i) crc.add(bits[i]);
  return crc.value;
}

using Symbols = std::array<int, word_bits / 2>;

std::optional<Symbols> read_symbols(const GateReader& gates, bool follows_drift = false) noexcept {
  const double up = gates.read(0, 0).level;
  const double down = gates.read(0, 1).level;
  const double gain = (up - down) / (2 * pulse_level);
  double offset = (up + down) / 2;
  Symbols symbols;
  for (int gate = pulse_gates; int& symbol : symbols) {
    const double steps = (gates.read(0, gate++).level - offset) / gain / symbol_step + 2;
    if (!(steps >= 0 && steps < 4)) return std::nullopt;
    symbol = static_cast<int>(steps);
    if (follows_drift) offset += (steps - symbol - 0.5) * gain * symbol_step;
  }
  return symbols;
}

std::optional<ClockWord> read_word(const GateReader& gates, bool follows_drift) noexcept {
  const std::optional<Symbols> symbols = read_symbols(gates, follows_drift);
  if (!symbols) return std::nullopt;
  Bits bits;
  for (int i = 0; const int symbol : *symbols) {
    bits[i++] = symbol >= 2;
    bits[i++] = symbol % 2 != 0;
  }
  if (crc_of(bits, word_bits) != 0) return std::nullopt;

  ClockWord word;
  int next = 0;
  for (const auto& [member, count] : fields) {
    word.*member = 0;
    for (int i = 0; i < count; ++i) word.*member = 2 * (word.*member) + (bits[next++] ? 1 : 0);
  }
  const bool fits = word.gates >= min_gates && word.gates <= max_gates &&
                    word.bones <= static_cast<int>(max_bones) && word.early < tape_sample;
  return word.version > tape_version || (word.version > 0 && fits) ? std::optional(word)
                                                                   : std::nullopt;
}

// Accepts either polarity, since some recorders invert.
std::optional<Pulse> search_pulse(const TapeSamples& tape_samples, std::ptrdiff_t from,
                                  std::ptrdiff_t to, bool follows_drift) noexcept {
  const double gate = tape_samples.gate_length();
  const double to_crossing = gate * (gate_samples - 0.5) / gate_samples;
  const auto half = static_cast<std::ptrdiff_t>(gate / 2);
  const auto lead = static_cast<std::ptrdiff_t>(to_crossing);
  for (std::ptrdiff_t i = from + lead; i < to + lead; ++i) {
    const float before = tape_samples.at(i, 0);
    const float after = tape_samples.at(i + 1, 0);
    if ((before > 0) == (after > 0)) continue;
    const float up = tape_samples.at(i + 1 - half, 0);
    const float down = tape_samples.at(i + half, 0);
    if (!(std::abs(up) > faintest_pulse && std::abs(up + down) < std::abs(up) / 2)) continue;
    const double place = static_cast<double>(i) + before / (double{before} - after) - to_crossing;
    if (!std::isfinite(place)) continue;
    if (const auto word = read_word({tape_samples, place}, follows_drift))
      return Pulse{place, *word};
  }
  return std::nullopt;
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

std::vector<double> clock_levels(const GateReader& gates, int count) {
  std::vector<double> levels{pulse_level, -pulse_level};
  for (const int symbol : read_symbols(gates).value_or(Symbols{}))
    levels.push_back((symbol - 1.5) * symbol_step);
  levels.resize(count);
  return levels;
}

std::optional<Pulse> find_pulse(const TapeSamples& tape_samples, std::ptrdiff_t from,
                                std::ptrdiff_t to) noexcept {
  return search_pulse(tape_samples, from, to, false);
}

// Music can pass for one clock word by chance, but not for two in a row.
bool has_clock(const TapeSamples& tape_samples) noexcept {
  for (const bool follows_drift : {false, true}) {
    std::optional<ClockWord> last;
    for (std::ptrdiff_t from = -2;
         const auto pulse = search_pulse(tape_samples, from, tape_samples.size(), follows_drift);) {
      if (last && pulse->word.has_shape_of(*last)) return true;
      last = pulse->word;
      from = static_cast<std::ptrdiff_t>(pulse->place + tape_samples.gate_length());
    }
  }
  return false;
}

}  // namespace animac
