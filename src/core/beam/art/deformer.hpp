#pragma once

#include "core/beam/art/layout.hpp"

namespace animac {

// Places the points of one bone's line art on its sheet, with this frame's blends and skinning. A
// point goes to the weighted sum of where each bind would move it.
class Deformer {
 public:
  Deformer(const Rig& rig, std::size_t bone, const ArtLayout& layout, const Values& values,
           const ViewScene& scene) noexcept;

  SheetPoint mark(const LineArt::Level& level, std::size_t point) const noexcept;
  // For a point that has had its blends. `skin` is null if the art has no binds.
  SheetPoint mark(const glm::vec3& at, const LineArt::SkinWeights* skin) const noexcept;
  float blend_weight(std::size_t blend) const noexcept { return weights_[blend]; }

  // The same as matrices, which give u, along and v.
  std::span<const glm::mat4x3> binds() const noexcept {
    return {to_sheet_.data(), art_.binds.size()};
  }
  glm::mat4x3 without_skin() const noexcept;

 private:
  const LineArt& art_;
  const ArtLayout& layout_;
  std::array<float, max_blends> weights_;
  std::array<glm::mat4x3, LineArt::max_binds> to_sheet_;
};

}  // namespace animac
