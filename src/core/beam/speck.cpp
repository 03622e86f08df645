#include "core/beam/speck.hpp"

#include <array>

#include "core/beam/probe.hpp"

namespace animac {

Speck judge_speck(const Solid& line, const ViewScene& scene, float frame_samples) noexcept {
  constexpr float longest = 0.06F;  // on the screen
  const std::span<const Solid> solids = scene.solids();
  if (frame_samples >= 2 * static_cast<float>(solids.size()) || line.length * line.scale > longest)
    return Speck::no;

  const float radius = line.side()[line.side().size() / 2].from.radius;
  const glm::vec3 middle = line.start + line.length / 2 * line.d + radius * line.u;
  const glm::vec3 spot(scene.lens().project(middle), middle.z);
  std::array<std::uint32_t, 12> room{};
  for (const std::uint32_t bone : scene.before({spot, spot}, room)) {
    const Solid& other = solids[bone];
    if (other.shaped) return Speck::no;
    if (&other != &line && meets(other, middle, scene.lens())) return Speck::hidden;
  }
  return Speck::visible;
}

}  // namespace animac
