#pragma once

#include <cmath>
#include <span>

#include "base/bounded_vector.hpp"
#include "beam/samples.hpp"

namespace animac {

// Makes the Z signal from changes of level at exact times. Each becomes a soft edge centred on its
// time, so it does not ring, and it can fall between samples and so does not crawl.
class Blanker {
 public:
  explicit Blanker(std::size_t most_changes) : changes_(most_changes) {}

  // Starts a frame at this level.
  void start(float level) noexcept;

  // Holds the changes that follow between two times, which are samples from the frame's start.
  void allow(float from, float to) noexcept {
    earliest_ = from;
    latest_ = to;
  }

  // A time earlier than the last counts as the same.
  void change(float time, float level) noexcept {
    // Steps too small to see are not worth an edge.
    if (std::abs(level - level_) > 0.02F * level) add({time, level, gentle_edge});
  }

  // Light from one time to another and dark after, with quicker edges: a turn lasts few samples.
  void flash(float from, float to, float level) noexcept;

  void write(const FrameTiming& timing, std::span<float> z) const noexcept;

  // In samples.
  static constexpr float gentle_edge = 4;
  static constexpr float quick_edge = 2.5F;

 private:
  struct Change {
    float time, level, edge;
  };

  void add(Change change) noexcept;

  BoundedVector<Change> changes_;
  float first_level_ = 0;
  float level_ = 0;
  float earliest_ = 0;
  float latest_ = 0;
};

}  // namespace animac
