#pragma once

#include <stdint.h>

// A voltage, in sixteenths of the converter's count.
using Level = int16_t;
constexpr Level one_count = 16;
constexpr Level full_scale = 1023 * one_count;
// Every input has a resistor to ground, so a broken wire takes it to one rail or the other at once.
constexpr Level rail = 40 * one_count;

constexpr uint8_t sensor_count = 32;
constexpr uint16_t scans_a_second = 220;  // at rest, and near enough for timing a button

constexpr int16_t size_of(int16_t gap) { return static_cast<int16_t>(gap < 0 ? -gap : gap); }
constexpr int16_t within(int16_t value, int16_t least, int16_t most) {
  return value < least ? least : value > most ? most : value;
}

// Turns one input's readings, a scan apart, into a level that is still at rest, quick in motion,
// and frozen while its wire is broken.
class Sensor {
 public:
  void read(Level reading);
  void freeze();

  bool has_level() const { return has_level_; }  // an input with nothing on it never has
  bool is_trusted() const { return !is_frozen() && doubt_ == 0; }
  Level level() const { return level_; }

 private:
  bool is_frozen() const { return mending_ > 0; }
  void mend(Level reading, bool is_suspect);
  void follow(Level reading);

  Level level_ = 0;
  Level last_ = 0;      // reading
  Level anchor_ = 0;    // where it last stirred
  Level fallback_ = 0;  // from a scan before any leap, since a break may just have touched that
  bool has_level_ = false;
  // These count scans down.
  uint8_t awake_ = 0;
  int8_t doubt_ = 0;  // its sign is the leap's
  uint8_t mending_ = scans_a_second / 4;
};
