#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/deck/lanes.hpp"

namespace animac {

// How a row's values become levels.
struct LevelScale {
  int exponent = 0;  // a level is its value over two to this power, and to that of any gear
  bool geared = false;
};

// What each frame of a later tape says, in hexadecimal digits, of the rows that it holds beyond the
// first version's. docs/tape.md has the rules.
struct TapeDirectory {
  static constexpr std::size_t opening_digits = 2;

  struct Entry {
    const ParamSpec* row;  // null if this program does not know it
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
  // With members that are only numbered. Nothing if its entries disagree, or one is unknown.
  std::optional<LaneList> lanes(std::size_t bones) const;

  std::vector<Entry> entries;
  unsigned names = 0;  // the CRC of its members', but for the bones
};

// A level stays within this, so that it may ring in a resampler and not clip.
inline constexpr float highest_level = 0.75F;

// The least power of two, from `exponent` up, that brings a value within `highest_level`.
int exponent_for(float magnitude, int exponent) noexcept;

LevelScale scale_of(const ParamSpec& row) noexcept;

}  // namespace animac
