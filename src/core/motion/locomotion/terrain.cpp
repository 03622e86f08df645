#include "core/motion/locomotion/terrain.hpp"

#include "core/motion/locomotion/body_pose.hpp"
#include "core/motion/wave.hpp"
#include "core/rig/angles.hpp"
#include "core/rig/rotation.hpp"

namespace animac::locomotion {

Terrain::Terrain(double height, double size, std::uint32_t seed) noexcept {
  constexpr std::array lengths{1.0, 1.62, 0.71}, depths{0.4, 0.38, 0.22};
  double draws = 0;
  const auto random_deg = [&] { return 180 * wave(Shape::noise, ++draws, seed); };
  double bearing_deg = random_deg();
  for (std::size_t i = 0; i < waves_.size(); ++i) {
    bearing_deg += 60 + random_deg() / 12;
    waves_[i] = {yawed(radians(bearing_deg)) * forward * (radians(360) / (size * lengths[i])),
                 radians(random_deg()), height / 2 * depths[i]};
  }
}

double Terrain::height_at(const glm::dvec3& place) const noexcept {
  double height = 0;
  for (const auto& [number, phase, depth] : waves_)
    height += depth * std::sin(glm::dot(number, place) + phase);
  return height;
}

glm::dvec3 Terrain::slope_at(const glm::dvec3& place) const noexcept {
  glm::dvec3 slope(0);
  for (const auto& [number, phase, depth] : waves_)
    slope += depth * std::cos(glm::dot(number, place) + phase) * number;
  return slope;
}

glm::dquat Terrain::tilt_at(const glm::dvec3& place) const noexcept {
  return rotation_between(upward, upward - slope_at(place));
}

}  // namespace animac::locomotion
