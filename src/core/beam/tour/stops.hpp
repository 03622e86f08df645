#pragma once

#include <vector>

#include "core/base/paced_yield.hpp"
#include "core/beam/stroke.hpp"
#include "core/beam/tour/step.hpp"

namespace animac::tour {

// The eye sees only how far a step goes across the screen. Depth counts for less, so that the beam
// would rather cross at a joint than where one limb passes in front of another.
inline constexpr float depth_weight = 0.65F;

struct StopRun {
  Index first, end;
  Box box;
  float least_own_cost;

  Index size() const noexcept { return end - first; }
};

// The places where the beam may leave a loop or join it: the starts of its strokes. A step between
// two costs the square of its length, and the own cost of each.
class Stops {
 public:
  // Each has room to fill out its last vector.
  struct Columns {
    std::vector<float> x, y, z, own_costs;
    std::vector<float> costs;  // that `costs` gives
    std::vector<Index> near;   // the entries that a search has not ruled out
  };

  // `paced` must outlive this.
  Stops(std::size_t max_stops, PacedYield& paced);

  void clear() noexcept { loops_.clear(); }

  // Adds a stop for each stroke. There is at least one.
  StopRun add(std::span<const Stroke> strokes, const Solid& solid, const Lens& lens,
              Index loop) noexcept;

  // On the screen, with its weighted depth.
  glm::vec3 place(Index stop) const noexcept {
    return {columns_.x[stop], columns_.y[stop], columns_.z[stop]};
  }
  float own_cost(Index stop) const noexcept { return columns_.own_costs[stop]; }
  Index loop_of(Index stop) const noexcept { return loops_[stop]; }
  StopRun only(Index stop) const noexcept {
    return {stop, stop + 1, {place(stop), place(stop)}, own_cost(stop)};
  }

  // The cheapest step, if there is one under `limit`. Depth counts `depth_scale` times. With no
  // limit, the runs' boxes do not matter.
  Step cheapest(const StopRun& exits, const StopRun& entries, float limit = endless,
                float depth_scale = 1) noexcept;
  Step cheapest_from(Index exit, const StopRun& entries) const noexcept;

  // The cost of the cheapest step from each exit, which is exact if it is under `limit`. Valid
  // until the next call.
  std::span<const float> costs(const StopRun& exits, const StopRun& entries, float limit) noexcept;

 private:
  Columns columns_;
  BoundedVector<Index> loops_;
  PacedYield& paced_;
};

}  // namespace animac::tour
