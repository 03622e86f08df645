#pragma once

#include <array>

#include "core/beam/part_order.hpp"
#include "core/beam/tour/loop.hpp"
#include "core/beam/tour/pair_tree.hpp"

namespace animac::tour {

// Chooses the steps between the loops of a few figures. They are a minimum spanning tree, which
// keeps to the skin if it can, and otherwise favours parts that are neighbours at rest.
class FigureLinker {
 public:
  // All that it is given must outlive this.
  FigureLinker(const ViewScene& scene, const PartOrder& order, Stops& stops, PacedYield& paced,
               std::size_t max_loops);

  // Valid until the next call. Some are missing if the loops are too many, or too tangled, for the
  // time that a frame can spare.
  std::span<const Step> link(std::span<const Loop> loops) noexcept;

 private:
  // What is known of the step between two loops. Each stage is slow, and can only raise its cost.
  struct Link {
    enum class Stage : std::uint8_t {
      unknown,
      shortest,    // and yet to be checked against the background
      background,  // unless a longer one keeps to the skin
      settled,
    };

    Stage stage = Stage::unknown;
    Step step;
  };

  // The loops' bounds, for a vector loop.
  struct Columns {
    std::array<std::vector<float>, 3> low, high;
    std::vector<float> own_costs, parts, bones;
    std::vector<float> joined;    // the bone that each one's is joined to
    std::vector<float> barriers;  // endless if other parts may not step to it, and otherwise 0
  };

  void start(std::span<const Loop> loops) noexcept;
  // Without `__restrict`, GCC would not vectorise it.
  void find_bounds(std::size_t loop, std::size_t loops, float* __restrict bounds) const noexcept;
  void give_up_long_steps(Index loops) noexcept;
  Link& link_between(Index first, Index second) noexcept;
  float refine(Link& link, const Loop& a, const Loop& b, float bound) noexcept;
  Step over_background(Step shortest, const StopRun& exits, const StopRun& entries,
                       float factor) noexcept;
  Step over_skin(const StopRun& exits, const StopRun& entries, float least, float limit) noexcept;
  float screen_length(const Step& step) const noexcept;
  bool leaves_figure(const Step& step) noexcept;
  bool is_covered(glm::vec2 spot) noexcept;

  const ViewScene& scene_;
  const PartOrder& order_;
  Stops& stops_;
  PacedYield& paced_;
  PairTree tree_;
  Columns columns_;
  std::vector<bool> has_loop_;           // for each part
  BoundedVector<std::uint16_t> places_;  // of each pair in `links_`, or 0 if it has none
  BoundedVector<Link> links_;
  BoundedVector<Step> steps_;
  float longest_on_own_skin_ = 0, longest_over_skin_ = 0;
  int long_checks_left_ = 0;
  const Solid* last_cover_ = nullptr;  // which is likely to cover the next spot too
};

}  // namespace animac::tour
