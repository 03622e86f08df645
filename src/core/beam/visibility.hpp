#pragma once

#include <cstdint>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/beam/probe.hpp"

namespace animac {

// The part of an arc that can be seen, in shares of its length.
struct VisibleSpan {
  std::uint32_t arc;
  float from, to;
  int copy;     // of the arc
  int repeats;  // the copies after it that are seen too, if it is whole
};

// Finds what other solids, and the edge of the screen, leave in view of one bone's near side.
class Visibility {
 public:
  // Whether a bone is among the things that may hide it. With `faced`, the arcs are rings, in their
  // order along the bone, and each lies within its Facing.
  enum class SelfOcclusion { counted, faced, grazed, ignored };

  // `tableau` outlives the sight.
  Visibility(const ViewScene& scene, std::size_t max_spans);

  // Once the frame's solids are final, if any is to be looked at with Hide::all.
  void build_shadow_volumes() noexcept;

  // Turns to a bone. Returns whether anything can be in its way: if not, all of it shows.
  bool select_solid(const Solid& solid, Hide hide,
                    SelfOcclusion self_occlusion = SelfOcclusion::counted) noexcept;

  // Holds all of this part of the bone that anything can be in the way of.
  Extent occludable(Extent part) const noexcept;

  // In the order of the arcs, and along each. Valid until the next call.
  std::span<const VisibleSpan> visible_spans(std::span<const Arc> arcs) noexcept;

 private:
  // An end of a glimpse. It lies between a probe that was seen and one that was not.
  struct Edge {
    float* share;
    float step;  // from the first to the second, in shares
    std::uint16_t seen, unseen;
  };

  const ShadowVolume& shadow_of(const Solid& solid) const noexcept {
    return shadows_[static_cast<std::size_t>(&solid - scene_.solids().data())];
  }

  void add_occluder(const Solid& other, const ShadowVolume& shadow) noexcept;
  void add_self_occluder(SelfOcclusion self_occlusion) noexcept;
  float steps_on(const Arc& arc, int copy) const noexcept;
  std::size_t survey(std::span<const Arc> arcs, std::size_t first) noexcept;
  void read(std::uint32_t arc, int first, int end, int in_copy) noexcept;
  void sharpen_edges() noexcept;
  void drop_slivers(std::span<const Arc> arcs) noexcept;

  const ViewScene& scene_;
  std::vector<ShadowVolume> shadows_;  // one for each solid
  ShadowVolume own_shadow_;

  const Solid* solid_ = nullptr;
  BoundedVector<Occluder> occluders_;
  float probe_density_ = 0;  // in a unit of view space

  Probes probes_;
  BoundedVector<int> counts_;  // of the probes on each copy of each arc
  BoundedVector<Edge> edges_;
  Gaps gaps_{};
  Probes::Column reached_{};
  BoundedVector<VisibleSpan> visible_spans_;
};

}  // namespace animac
