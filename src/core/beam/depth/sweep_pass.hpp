#pragma once

#include <array>
#include <cstdint>

#include "core/base/bounded_vector.hpp"
#include "core/base/paced_yield.hpp"
#include "core/beam/samples.hpp"

namespace animac {

// The figure, rearranged for one pass of a mirror from back to front. It is cut into layers of
// equal depth, and each layer's lit runs are fitted into the time that the mirror spends there.
// Times are in samples from the mirror's turn at the back.
class SweepPass {
 public:
  static constexpr std::size_t max_layers = 64;

  struct Point {
    float x, y, z, depth, red, green, blue;
  };

  // Consecutive samples of the figure, and when they are replayed.
  struct Run {
    std::uint32_t first, count, layer;
    float gain;  // on Z: what is replayed more slowly is dimmer
    double start, end;
    Point from, to;
  };

  SweepPass(std::size_t max_samples, bool can_blank);

  // The figure is the first `count` samples. The mirror's image goes from -`reach` to `reach`, as
  // a cosine, in `length` samples; what lies beyond is left out. With no Z, a `share` under 1
  // dims it by playing it faster.
  void arrange(const Samples& figure, std::size_t count, std::size_t layers, float reach,
               double length, float share, Yield yield) noexcept;

  // In order of time.
  std::span<const Run> runs() const noexcept { return {runs_.begin(), runs_.end()}; }

  // The beam's point at a fraction of the way through a run.
  Point point(const Run& run, float share) const noexcept;

 private:
  struct Layer {
    std::size_t first = 0;  // in `runs_`
    std::size_t end = 0;
    double samples = 0;  // of the figure
    double jumps = 0;    // the time that they need
    double middle = 0;   // of its window
    double room = 0;
  };

  void cut(std::size_t layers, float reach) noexcept;
  void sort(std::span<Layer> layers) noexcept;
  void schedule(std::span<Layer> layers, double length, float share) noexcept;
  double jump_time(const Run& from, const Run& to) const noexcept;

  bool can_blank_;
  PacedYield paced_;
  BoundedVector<Point> points_;
  BoundedVector<Run> unsorted_runs_;  // in the figure's order
  BoundedVector<Run> runs_;
};

}  // namespace animac
