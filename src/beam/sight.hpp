#pragma once

#include <cstdint>
#include <vector>

#include "base/bounded_vector.hpp"
#include "beam/probe.hpp"

namespace animac {

// A straight path over a bone's skin: round it, along it, or both.
struct Arc {
  Station from, to;
  float from_angle, to_angle;
};

// The part of an arc that can be seen, in shares of its length.
struct Glimpse {
  std::uint32_t arc;
  float from, to;
};

// Finds what other solids, and the edge of the screen, leave in view of one bone's near side.
class Sight {
 public:
  enum class Itself { counted, grazed, ignored };  // among the things that may hide a bone

  // `tableau` outlives the sight.
  Sight(const Tableau& tableau, std::size_t most_glimpses);

  // Turns to a bone. Returns whether anything can be in its way: if not, all of it shows.
  bool look_at(const Solid& solid, Hide hide, Itself itself = Itself::counted) noexcept;

  // In the order of the arcs, and along each. Valid until the next call.
  std::span<const Glimpse> glimpses(std::span<const Arc> arcs) noexcept;

 private:
  // An end of a glimpse that is known to lie between two shares of its arc.
  struct Edge {
    float* share;
    const Arc* arc;
    float seen, unseen;
  };

  float steps_on(const Arc& arc) const noexcept;
  std::size_t survey(std::span<const Arc> arcs, std::size_t first) noexcept;
  void read(const Arc& arc, std::uint32_t index, std::span<const float> seen) noexcept;
  void sharpen_edges() noexcept;
  void drop_slivers(std::span<const Arc> arcs) noexcept;

  const Tableau& tableau_;
  const Solid* solid_ = nullptr;
  BoundedVector<const Solid*> screens_;  // the solids that may hide some of it
  float probe_step_ = 0;
  Probes probes_;
  BoundedVector<std::size_t> counts_;  // of the probes on each arc
  BoundedVector<Edge> edges_;
  BoundedVector<Glimpse> glimpses_;
};

}  // namespace animac
