#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/deck/lanes.hpp"

namespace animac {

// How a row's values are scaled to signal levels.
struct LevelScale {
  int exponent = 0;  // level = value / 2^(exponent + gear)
  bool geared = false;
};

// Lists the rows that a tape holds beyond those of version 1. Every frame carries it, in
// hexadecimal digits. docs/tape-format.md has the rules.
struct TapeDirectory {
  static constexpr std::size_t opening_digits = 2;

  struct Entry {
    const ParamSpec* row;  // null if this build does not know it
    std::size_t count;
    LevelScale scale;
  };

  static TapeDirectory of(const LaneList& lanes);
  // How many digits there are in all, given the opening ones.
  static std::size_t length(std::span<const int> digits) noexcept;
  // Nothing if they are damaged.
  static std::optional<TapeDirectory> parse(std::span<const int> digits);

  // None if there are no entries.
  std::vector<int> digits() const;
  // Members get numbers for names. Nothing if the entries disagree, or one is unknown.
  std::optional<LaneList> lanes(std::size_t bones) const;

  std::vector<Entry> entries;
  unsigned names = 0;  // the CRC of the member names, except the bones'
};

// Levels stay within this, so that a resampler's ringing does not clip.
inline constexpr float highest_level = 0.75F;

// The least exponent, from `exponent` up, that scales `magnitude` to within `highest_level`.
int exponent_for(float magnitude, int exponent) noexcept;

LevelScale scale_of(const ParamSpec& row) noexcept;

}  // namespace animac
