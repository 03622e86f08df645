#pragma once

#include "core/beam/tour/crowd_linker.hpp"
#include "core/beam/tour/figure_linker.hpp"

namespace animac::tour {

// The route for a beam that cannot be blanked. Every chain is a loop, so the beam can step off one
// wherever another comes close, go round that, and step back. The steps form a tree.
//
// Steps to a compact part's nearest point would leap about as its limbs move, so they all go to
// where it starts.
class Tour {
 public:
  // `scene` and `order` must outlive this.
  Tour(const ViewScene& scene, const PartOrder& order, std::size_t max_strokes);

  // Rewrites a drawing's chains, each a loop, as the pieces of one closed path.
  void join(Drawing& drawing, Yield yield) noexcept;

 private:
  // One way of taking a step, from a stroke to another loop's.
  struct Branch {
    Index exit, loop, entry;
    Index next;  // from the same stroke
  };

  // How far the beam has got round a loop.
  struct Lap {
    Index loop, stroke, left;
  };

  void find_loops(const Drawing& drawing) noexcept;
  std::span<const Step> choose_steps(Yield yield) noexcept;
  void find_branches(std::span<const Step> steps, std::size_t strokes) noexcept;
  void remove_branch(Index stroke, Index loop) noexcept;
  Lap first_lap(const Drawing& drawing) noexcept;
  void walk(Drawing& drawing) noexcept;

  const ViewScene& scene_;
  const PartOrder& order_;
  bool is_crowd_;
  PacedYield paced_;
  Stops stops_;
  BoundedVector<Loop> loops_;
  FigureLinker figure_linker_;
  CrowdLinker crowd_linker_;
  std::vector<Index> arrivals_;        // the first branch to each loop, while they are sorted
  std::vector<Index> first_branches_;  // from each stroke
  BoundedVector<Branch> branches_;
  BoundedVector<Lap> laps_;
};

}  // namespace animac::tour
