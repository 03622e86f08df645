#pragma once

#include "core/beam/mesh/triangle_grid.hpp"

namespace animac {

// Makes triangles of the rasters that hide what is behind them.
class OpaqueRasters {
 public:
  // `rig` must outlive this.
  explicit OpaqueRasters(const Rig& rig);

  std::size_t max_packs() const noexcept;
  void add_to(TriangleGrid& grid, const Values& values, std::span<const Solid> sheets,
              const Lens& lens) const noexcept;

 private:
  struct Card {
    std::size_t sheet;
    bool fills_frame;
  };

  const Rig& rig_;
  std::vector<Card> cards_;
};

}  // namespace animac
