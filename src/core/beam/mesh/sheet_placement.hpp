#pragma once

#include "core/beam/art/layout.hpp"
#include "core/beam/mesh/line_point.hpp"

namespace animac {

// Takes points from a sheet to view space. A backdrop is flat there, so it has a space of its own
// in which to hide its lines: with a plain lens, and behind all else.
class SheetPlacement {
 public:
  static constexpr float farthest = 1e4F;  // keeps every product finite

  SheetPlacement() = default;
  SheetPlacement(const Solid& sheet, const ViewScene& scene) noexcept;

  glm::vec3 operator()(const SheetPoint& mark) const noexcept;
  const Lens& lens() const noexcept { return lens_; }

  // If so, the matrix does the same, to u, along and v.
  bool is_affine() const noexcept { return is_straight_ && !is_backdrop_; }
  glm::mat4x3 matrix() const noexcept { return {axes_[0], axes_[1], axes_[2], sheet_->start}; }

  // From screen space to the scene's view space.
  glm::vec3 in_scene(const glm::vec3& point) const noexcept {
    if (!is_backdrop_) return from_screen_space(point, lens_);
    const float depth = sheet_->start.z;
    return {(glm::vec2(point) - scene_lens_.pan) / scene_lens_.magnification(depth), depth};
  }

 private:
  const Solid* sheet_ = nullptr;
  Lens lens_, scene_lens_;
  glm::mat3 axes_{1};
  glm::vec3 depths_{0};  // of a backdrop's axes
  bool is_straight_ = true, is_backdrop_ = false;
};

}  // namespace animac
