#pragma once

#include <cmath>

#include "app/tape_tools/lane_table.hpp"

namespace animac {

// The minimum and maximum of some values. NaN is ignored.
struct LaneRange {
  float least = INFINITY;
  float greatest = -INFINITY;

  void add(float value) noexcept {
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  bool empty() const noexcept { return least > greatest; }
  double width() const noexcept { return empty() ? 0 : double{greatest} - least; }
  float magnitude() const noexcept { return empty() ? 0 : std::max(-least, greatest); }
};

// The same angle, with the wrap point moved to the other side of the circle.
float across_seam(const ParamSpec& row, float value) noexcept;

// Statistics from one pass over a tape.
struct LaneStats {
  struct Lane {
    LaneRange span;
    LaneRange across;  // of `across_seam`
    bool moves = false;

    // As when theta swings from 350 through 0 to 10.
    bool straddles_seam() const noexcept { return across.width() < span.width() - 1; }
  };
  struct Damage {
    Flicks from, to;
  };
  static constexpr std::size_t max_damage_kept = 1000;

  std::vector<Lane> lanes;
  std::vector<ParamId> moving;
  std::int64_t frames = 0;  // with the damaged ones
  std::int64_t damaged = 0;
  std::int64_t damaged_places = 0;
  std::vector<Damage> damage;  // the first of those places
  std::size_t notes = 0;
  LaneRange keys;         // of those
  Flicks end = 0;         // of the last row
  double fastest_hz = 0;  // from the shortest row
};

LaneStats measure_lanes(LaneTable& tape, const JobReporter& reporter);

}  // namespace animac
