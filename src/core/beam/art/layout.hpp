#pragma once

#include "core/beam/solid.hpp"

namespace animac {

inline bool carries(const Artwork& artwork) noexcept { return artwork.lines || artwork.raster; }

// A point on a sheet: along its bone, and across it on u and v.
struct SheetPoint {
  float along, u, v;
};

// How a bone's artwork lies on its sheet: as long as the bone, and centred across it.
class ArtLayout {
 public:
  ArtLayout(const Rig& rig, std::size_t bone, float length) noexcept
      : is_upright_(rig.bones()[bone].artwork_spec.along == Along::up), middle_(length / 2) {
    const Artwork& artwork = rig.artwork()[bone];
    const Crop& crop = rig.bones()[bone].artwork_spec.crop;
    const glm::vec2 part = crop.high - crop.low;
    extent_ = artwork.lines ? artwork.lines->extent
                            : glm::vec3(part.x * artwork.raster->aspect(), part.y, 0);
    const float greatest = std::max({extent_.x, extent_.y, extent_.z});
    const float span = is_upright_ ? extent_.y : extent_.x;
    scale_ = length / (span > 1e-3F * greatest ? span : greatest);
  }

  bool is_upright() const noexcept { return is_upright_; }
  float scale() const noexcept { return scale_; }  // of the artwork's own units
  glm::vec3 size() const noexcept { return extent_ * scale_; }

  // On u and on v.
  glm::vec2 half_breadth() const noexcept {
    return glm::vec2(is_upright_ ? extent_.x : extent_.y, extent_.z) * (scale_ / 2);
  }

  // From the artwork's middle, in the sheet's units.
  SheetPoint mark(const glm::vec3& at) const noexcept {
    return is_upright_ ? SheetPoint{middle_ + at.y, at.x, at.z}
                       : SheetPoint{middle_ + at.x, -at.y, at.z};
  }

 private:
  bool is_upright_;
  float middle_;
  glm::vec3 extent_;
  float scale_;
};

}  // namespace animac
