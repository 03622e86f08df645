#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tape/codec/gates.hpp"

namespace animac {

// The data on the clock track after each pulse: enough to decode that frame on its own.
struct ClockWord {
  int version = tape_version;
  int early = 0;  // how many flicks before its pulse the frame starts
  int count = 0;
  int gates = min_gates;
  int bones = 0;
  int sound_tracks = 0;
  int names = 0;  // see `hash_of_names`

  bool has_shape_of(const ClockWord& other) const noexcept {
    return version == other.version && gates == other.gates && bones == other.bones &&
           names == other.names;
  }
};

int hash_of_names(std::span<const std::string> bones) noexcept;

// Writes track 0 of `samples`, which starts at the pulse. Only the count's low bits are kept.
void write_clock(const ClockWord& word, std::span<float> samples, std::size_t width) noexcept;

// What was written in so many gates, from a pulse whose word is sound.
std::vector<double> clock_levels(const GateReader& gates, int count);

struct Pulse {
  double place = 0;  // of its first sample; fractional after resampling
  ClockWord word;
};

// The first pulse with a valid word that starts between about `from` and `to`.
std::optional<Pulse> find_pulse(const TapeSamples& tape_samples, std::ptrdiff_t from,
                                std::ptrdiff_t to) noexcept;

}  // namespace animac
