#pragma once

#include <array>
#include <vector>

#include "tape/codec/gates.hpp"

namespace animac {

// The levels of one track's gates, with whatever gain and offset it has come to have.
struct TrackReading {
  std::vector<double> levels;
  double noise = 0;  // the standard deviation of a level
  double error = 0;  // how far out any level may be, once the pilots have set it right
  double zero = 0;   // a level that is nearer than this to 0 may have been 0
};

// Reads a frame whose gates a filter has rounded or tilted. It learns the filter from the clock,
// whose levels are known, and undoes it on the other tracks. A gate has eight samples for one
// level, so whatever that fails to explain shows in its shape, and counts as error.
class Equalizer {
 public:
  // `clock` is what was written in each of the frame's gates. `gates` outlives the equalizer.
  Equalizer(const GateReader& gates, std::span<const double> clock);

  TrackReading read(int track) const;

 private:
  // Weights for how far the two gates on each side of one are above it.
  using Taps = std::array<double, 4>;

  const GateReader& gates_;
  int count_;
  double pace_ = 1;        // the gates' length, over what the rate says
  Taps level_{};           // give its level, less the reading at its middle
  Taps early_{}, late_{};  // give the readings to each side of its middle, likewise
  double droop_ = 0;   // an AC-coupled input makes a level sag by this share of the area before it
  double fade_ = 0;    // how much the gain changes in a gate
  double misfit_ = 0;  // the most that the clock's own levels are still out, at a gain of 1
};

}  // namespace animac
