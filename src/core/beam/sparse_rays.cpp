#include "core/beam/sparse_rays.hpp"

#include <array>

#include "core/beam/probe.hpp"

namespace animac {
namespace {

// Down the front of its skin, where a wire is drawn.
glm::vec3 point_on(const Solid& line, float share) noexcept {
  const ProfilePoint place{share * line.length, line.side()[line.side().size() / 2].from.radius};
  if (line.shaped) return line.point(place, 0);
  return line.start + place.along * line.d + place.radius * line.u;
}

// The nearest other bone that hides a point on a line, or that is shaped and so may. It is sought
// among a few, and then among more.
const Solid* solid_before(const glm::vec3& point, const Solid& line,
                          const ViewScene& scene) noexcept {
  const glm::vec3 spot(scene.lens().project(point), point.z);
  std::array<std::uint32_t, 64> room;
  std::size_t tried = 0;
  for (const std::size_t most : {std::size_t{8}, room.size()}) {
    const auto bones = scene.before({spot, spot}, std::span(room).first(most));
    for (; tried < bones.size(); ++tried) {
      const Solid& other = scene.solids()[bones[tried]];
      if (&other != &line && (other.shaped || meets(other, point, scene.lens()))) return &other;
    }
    if (tried < most) break;
  }
  return nullptr;
}

}  // namespace

Speck judge_speck(const Solid& line, const ViewScene& scene, float frame_samples) noexcept {
  constexpr float longest = 0.06F;  // on the screen
  if (frame_samples >= 2 * static_cast<float>(scene.solids().size()) ||
      line.length * line.scale > longest)
    return Speck::no;
  const Solid* const other = solid_before(point_on(line, 0.5F), line, scene);
  return other == nullptr ? Speck::visible : other->shaped ? Speck::no : Speck::hidden;
}

std::span<const std::uint32_t> solids_before_line(const Solid& line, const ViewScene& scene,
                                                  std::span<std::uint32_t> room) noexcept {
  constexpr std::size_t least_tests = 8;
  constexpr float shared_tests = 8192;  // by length
  constexpr std::size_t kept = 4;       // of the nearest, for what lies between the rays
  constexpr float ray_spacing = 0.025F;
  constexpr std::size_t most_rays = 48;

  const std::size_t tests =
      least_tests +
      static_cast<std::size_t>(shared_tests * saturate(line.length / scene.total_length()));
  if (tests >= room.size()) return scene.before(line.box, room);
  const std::span<const std::uint32_t> nearest = scene.before(line.box, room.first(tests));
  if (nearest.size() < tests) return nearest;

  const auto spaces =
      static_cast<std::size_t>(std::min(line.length * line.scale / ray_spacing, 1e3F));
  const std::size_t rays = std::min({spaces + 2, tests, most_rays});
  std::size_t count = kept;
  const Solid* last = nullptr;
  for (std::size_t i = 0; i < rays && count < room.size(); ++i) {
    const glm::vec3 point = point_on(line, static_cast<float>(i) / static_cast<float>(rays - 1));
    if (last != nullptr && !last->shaped && meets(*last, point, scene.lens())) continue;
    last = solid_before(point, line, scene);
    if (last == nullptr) continue;
    const auto bone = static_cast<std::uint32_t>(scene.bone_of(*last));
    if (std::ranges::count(room.first(count), bone) == 0) room[count++] = bone;
  }
  return room.first(count);
}

}  // namespace animac
