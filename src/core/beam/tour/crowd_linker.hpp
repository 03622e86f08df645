#pragma once

#include "core/beam/part_order.hpp"
#include "core/beam/tour/loop.hpp"
#include "core/beam/tour/point_tree.hpp"

namespace animac::tour {

// Chooses the steps between any number of loops, in about linear time. They are nearly a minimum
// spanning tree that favours bones which are joined. None is checked against the background:
// between many separate figures, the search for a step over skin is long and futile.
class CrowdLinker {
 public:
  // All that it is given must outlive this.
  CrowdLinker(const PartOrder& order, Stops& stops, PacedYield& paced, std::size_t max_loops);

  // Valid until the next call.
  std::span<const Step> link(std::span<const Loop> loops, Yield yield) noexcept;

 private:
  struct Run {
    Index first = 0, end = 0;

    bool empty() const noexcept { return first == end; }
  };

  void find_bones(std::span<const Loop> loops) noexcept;
  void open(const Loop& loop, const StopRun& stops) noexcept;
  bool attach(const Loop& loop) noexcept;
  void shorten(Step& step, std::span<const Loop> loops) noexcept;
  Run earlier_on_bone(const Loop& loop) const noexcept;
  Step favoured_step(const StopRun& exits, Run entries) noexcept;
  void offer(const Step& step) noexcept;

  const PartOrder& order_;
  Stops& stops_;
  PacedYield& paced_;
  PointTree tree_;
  std::vector<Run> bones_;  // the stops of each
};

}  // namespace animac::tour
