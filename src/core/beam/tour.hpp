#pragma once

#include <array>
#include <cstdint>

#include "core/beam/drawing.hpp"

namespace animac {

// The route for a beam that cannot be blanked. Every chain is a loop, so the beam can step off one
// wherever another comes close, go round that, and step back. The steps are a minimum spanning
// tree: mostly shorter than the gap between two lines, and never longer than they must be.
class Tour {
 public:
  // `scene` must outlive this.
  Tour(const ViewScene& scene, std::size_t max_strokes);

  // Rewrites a drawing's chains, each a loop, as the pieces of one closed path.
  void join(Drawing& drawing) noexcept;

 private:
  using Index = std::uint32_t;
  static constexpr Index none = ~Index{0};

  struct Loop {
    const Solid* solid;
    StrokeKind stroke_kind;
    Index first, end;  // its strokes
    Box box;           // bounds its strokes' starts
    // The shortest step to it from the tree so far, between the starts of two strokes.
    float gap_squared;
    Index exit, entry;
    Index sibling;     // the next loop that has the same exit
    Index tried;       // how many of the tree's loops have been tried
    bool needs_check;  // its shortest step left the figure, so each is now checked
  };

  // How far the beam has got round a loop.
  struct Lap {
    Index loop, stroke, left;
  };

  void find_loops(const Drawing& drawing) noexcept;
  void list(std::size_t loop, float bound) noexcept;
  std::span<const float> gaps_from(Box box, Index first, Index end) noexcept;
  void grow_tree() noexcept;
  bool is_settled(std::size_t index, Index joined) noexcept;
  void approach(const Loop& joined, Loop& other) noexcept;
  bool leaves_figure(Index exit, Index entry) noexcept;
  void walk(BoundedVector<Chain>& chains) noexcept;

  const ViewScene& scene_;
  int checks_left_ = 0;
  BoundedVector<Loop> loops_;                // in the order that they join the tree
  std::array<std::vector<float>, 6> sides_;  // of their boxes again, for vector loops
  std::vector<float> bounds_;                // each one's step is no shorter, squared
  std::vector<float> gaps_;
  std::vector<glm::vec3> stops_;  // where each stroke starts
  std::vector<Index> branches_;   // the first loop that leaves from each stroke
  BoundedVector<Lap> laps_;
};

}  // namespace animac
