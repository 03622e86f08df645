#pragma once

#include <vector>

#include "core/motion/keys/ease.hpp"
#include "core/rig/param_table.hpp"

namespace animac {

struct Key {
  double time;
  double value;  // an angle is not wrapped, so it goes the way that it is written
  Ease ease;
};

// How some keys repeat.
struct Cycle {
  double length = 0;    // 0 if they do not
  bool closes = false;  // eases from the last key back to the first, instead of holding
};

// One parameter's keys, in order of time. There is at least one.
struct Track {
  struct Segment {
    std::size_t from, to;
    double share;  // progress after easing
  };

  ParamId id;
  std::vector<Key> keys;

  // In a cycle, `time` is from 0 to its length.
  Segment segment_at(double time, const Cycle& cycle) const noexcept;
  double value_at(double time, const Cycle& cycle = {}) const noexcept;
};

}  // namespace animac
