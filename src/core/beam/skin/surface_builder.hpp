#pragma once

#include <vector>

#include "core/base/bounded_vector.hpp"
#include "core/beam/skin/surface.hpp"

namespace animac {

// Builds each solid's `Surface` for a frame, and sets up the sheets that hold artwork.
class SurfaceBuilder {
 public:
  // Both must outlive this.
  SurfaceBuilder(const Rig& rig, const Profiles& profiles);

  // Whether any bone is more than a white run of cones.
  bool is_needed(const Values& values) const noexcept;

  // Call after the scene is set, and before it is indexed.
  void shape(const Values& values, ViewScene& scene, Yield yield = {}) noexcept;

  // Leaves out the detail that lines `spacing` apart, and samples `stride` apart, would alias.
  void filter(ViewScene& scene, float spacing, float stride, Yield yield = {}) noexcept;

  // One for each bone that carries artwork, in the rig's order.
  std::span<const Solid> sheets() const noexcept { return sheets_; }
  Surface& sheet_surface(std::size_t sheet) noexcept { return sheet_surfaces_[sheet]; }

 private:
  void read_warps(const Values& values) noexcept;
  void read_surface(const Values& values, std::size_t bone, Solid& solid) noexcept;
  void crease(const Values& values, std::size_t bone, const ViewScene& scene) noexcept;
  void bend(const Values& values, const glm::dmat3& to_view, Solid& solid,
            Surface& surface) noexcept;
  void bound_cells(Solid& solid, Surface& surface, float girth, const Lens& lens) noexcept;
  void fit_cones(ViewScene& scene, std::size_t bone) noexcept;
  void place_sheet(const Values& values, std::size_t sheet, const ViewScene& scene,
                   float back) noexcept;

  const Rig& rig_;
  bool has_artwork_ = false;
  std::vector<Surface> surfaces_;
  std::vector<std::vector<float>> slopes_;
  std::vector<int> first_children_;
  std::vector<std::size_t> warp_order_;  // bone by bone
  std::vector<Warp> warps_;              // in that order
  std::vector<std::size_t> carriers_;
  std::vector<Solid> sheets_;
  std::vector<Surface> sheet_surfaces_;
  BoundedVector<Rib> ribs_;
  BoundedVector<Box> boxes_;
};

}  // namespace animac
