#pragma once

#include <array>
#include <glm/vec2.hpp>

#include "core/rig/pose.hpp"

namespace animac {

// The room that a bone's skin takes, roughly: a row of elliptical discs from its start to its end.
class BoneTube {
 public:
  // From its own radius and profile. A line counts as a thin rod.
  BoneTube(const Rig& rig, std::size_t bone);
  // Round some points of a model, in the bone's axes.
  BoneTube(std::size_t bone, std::span<const glm::vec3> points, double bind_length);

  std::size_t bone() const noexcept { return bone_; }
  double volume() const noexcept;

  // On its axis, at this share of the way along it.
  glm::dvec3 point(const PosedBone& posed, double share) const noexcept;
  double radius(double share) const noexcept;  // the lesser, there
  // From its skin, and below 0 inside.
  double distance(const PosedBone& posed, const glm::dvec3& point) const noexcept;

 private:
  static constexpr std::size_t discs = 8;

  static std::size_t disc_at(double share) noexcept;

  std::size_t bone_;
  double length_;
  glm::dvec2 centre_{0};      // in u and v
  double from_ = 0, to_ = 1;  // in lengths of the bone
  std::array<glm::dvec2, discs> radii_{};
};

// One for each bone that shows or moves a model's skin, or for the `most` largest.
std::vector<BoneTube> bone_tubes(const Rig& rig, std::size_t most);

}  // namespace animac
