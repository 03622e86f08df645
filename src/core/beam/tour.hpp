#pragma once

#include <array>

#include "core/beam/drawing.hpp"
#include "core/beam/part_order.hpp"
#include "core/beam/spanning_tree.hpp"

namespace animac {

// The route for a beam that cannot be blanked. Every chain is a loop, so the beam can step off one
// wherever another comes close, go round that, and step back. The steps are a minimum spanning
// tree, which keeps to the skin if it can, and otherwise favours parts that are neighbours at rest.
class Tour final : SpanningTree::Costs {
 public:
  // `scene` and `order` must outlive this.
  Tour(const ViewScene& scene, const PartOrder& order, std::size_t max_strokes);

  // Rewrites a drawing's chains, each a loop, as the pieces of one closed path.
  void join(Drawing& drawing) noexcept;

 private:
  using Index = SpanningTree::Index;
  using Link = SpanningTree::Link;
  static constexpr Index none = SpanningTree::none;

  // A run of stops. A stop is the start of a stroke, and has its index.
  struct Stops {
    Index first, end;
  };

  struct Loop {
    const Solid* solid;
    StrokeKind stroke_kind;
    Index end;  // of its strokes
    Stops stops;
    Stops outer_stops;  // those that other parts may step to
    std::size_t bone, part;
  };

  // One end of a link, as seen from the stop at its other end.
  struct Branch {
    Index loop, entry;
    Index next;  // from the same stop
  };

  // How far the beam has got round a loop.
  struct Lap {
    Index loop, came_from, stroke, left;
  };

  void find_loops(const Drawing& drawing) noexcept;
  glm::vec3 stop(Index i) const noexcept { return {stops_[0][i], stops_[1][i], stops_[2][i]}; }
  bool improve(Index from, Index to, Link& link) noexcept override;
  bool find_step(Stops exits, Stops entries, Box box, float depth_scale, Link& step) const noexcept;
  bool approach(Index exit, Stops entries, float depth_scale, Link& step) const noexcept;
  void cross_background(Stops exits, Stops entries, const Box& box, float bias,
                        Link& step) const noexcept;
  void avoid_background(Stops exits, Stops entries, const Box& box, Link& step) noexcept;
  bool leaves_figure(Index exit, Index entry) noexcept;
  void add_branch(Index exit, Index loop, Index entry) noexcept;
  void walk(Drawing& drawing) noexcept;

  const ViewScene& scene_;
  const PartOrder& order_;
  bool is_crowd_;
  int checks_left_ = 0;
  SpanningTree tree_;
  BoundedVector<Loop> loops_;
  BoundedVector<Box> boxes_;                 // of each loop's stops
  std::array<std::vector<float>, 4> stops_;  // x, y, z and own cost, for vector loops
  std::vector<bool> has_loop_;               // for each part
  std::vector<Index> first_branches_;        // from each stop
  BoundedVector<Branch> branches_;
  BoundedVector<Lap> laps_;
};

}  // namespace animac
