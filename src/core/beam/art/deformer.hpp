#pragma once

#include "core/beam/art/layout.hpp"

namespace animac {

// Puts the points of one bone's line art on its sheet, as its blends and binds move them in this
// frame. A point goes to the sum of where each bind would carry it, by weight.
class Deformer {
 public:
  Deformer(const Rig& rig, std::size_t bone, const ArtLayout& layout, const Values& values,
           const ViewScene& scene) noexcept;

  SheetPoint mark(const LineArt::Level& level, std::size_t point) const noexcept;

 private:
  const LineArt& art_;
  const ArtLayout& layout_;
  std::array<float, max_blends> weights_;
  std::array<glm::mat4x3, LineArt::max_binds> to_sheet_;  // as u, along and v
};

}  // namespace animac
