#pragma once

#include <cstdint>
#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/beam/probe.hpp"

namespace animac {

// Finds the parts of one bone's near side that other solids, triangles and the edge of the screen
// leave visible.
class Visibility {
 public:
  // Whether a bone may hide itself. With `faced`, each arc lies within its Facing.
  enum class SelfOcclusion { counted, faced, grazed, ignored };

  // `scene` and any `triangles` must outlive this.
  Visibility(const ViewScene& scene, std::size_t max_spans, TriangleGrid* triangles = nullptr);

  // Call once the frame's solids are final, if any will be selected with Hide::all.
  void build_shadow_volumes(Yield yield = {}) noexcept;

  // Selects the bone to test. Returns whether anything can hide it: if not, all of it is visible.
  // `is_outlined` is as for `solids_before_line`.
  bool select_solid(const Solid& solid, Hide hide,
                    SelfOcclusion self_occlusion = SelfOcclusion::counted,
                    bool is_outlined = false) noexcept;

  // In the order of the arcs, and along each. Valid until the next call.
  std::span<const VisibleSpan> visible_spans(std::span<const Arc> arcs) noexcept;
  // The same, where the arcs are the near sides of rings that have just been cut. A span that
  // repeats leaves the lines of those rings trimmed to what is visible.
  std::span<const VisibleSpan> ring_spans(Rings& rings) noexcept;

  // Call before each frame.
  void set_yield(Yield yield) noexcept { probes_.yield = PacedYield(yield); }

 private:
  // An end of a visible span. It lies between a visible probe and a hidden one.
  struct Edge {
    float* share;
    float step;  // from the first to the second, as a fraction of the arc
  };

  ShadowVolume shadow_of(const Solid& solid) const noexcept;
  const ShadowVolume* build_own_shadow(SelfOcclusion self_occlusion) noexcept;
  void select_triangles() noexcept;
  float steps_on(const Arc& arc) const noexcept;
  std::size_t survey(std::span<const Arc> arcs, std::size_t first) noexcept;
  bool only_cones_hide() const noexcept;
  void survey_rings(const Rings& rings) noexcept;
  void read_arc(std::uint32_t arc, int first, int end) noexcept;
  void read_ring(const Rings& rings, std::uint32_t ring, std::size_t nth) noexcept;
  void add_edge(const Edge& edge, const glm::vec3& seen, const glm::vec3& step) noexcept;
  void sharpen_edges() noexcept;

  const ViewScene& scene_;
  TriangleGrid* triangles_;
  std::vector<ShadowVolume> shadows_;  // one for each solid, but unset if it has no skin
  ShadowVolume own_shadow_;

  const Solid* solid_ = nullptr;
  std::vector<std::uint32_t> nearer_;  // room for the bones that may hide it
  BoundedVector<Occluder> occluders_;
  float probe_density_ = 0;  // per unit of view space

  Probes probes_;
  BoundedVector<int> counts_;  // of the probes on each arc
  RingSight sight_{};
  BoundedVector<Edge> edges_;
  Gaps gaps_{};
  Probes::Column reached_{};
  BoundedVector<VisibleSpan> visible_spans_;
};

}  // namespace animac
