#include "core/beam/sparse_rays.hpp"

#include <array>

#include "core/beam/probe.hpp"
#include "core/beam/skin/surface.hpp"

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

// Calls `visit(share)` from 0 to 1, about `spacing` apart on the screen.
template <class Visit>
void along_line(const Solid& line, float spacing, std::size_t most, Visit visit) noexcept {
  const auto spaces = static_cast<std::size_t>(std::min(line.length * line.scale / spacing, 1e3F));
  const std::size_t count = std::min(spaces + 2, most);
  for (std::size_t i = 0; i < count; ++i)
    visit(static_cast<float>(i) / static_cast<float>(count - 1));
}

// Calls `visit(point)` along a straight bone's front and its two edges, and round its rims. Each
// point is near the last, and so is likely to be behind the same solid.
template <class Visit>
void round_outline(const Solid& solid, Visit visit) noexcept {
  constexpr float spacing = 0.1F;
  constexpr std::size_t most_on_line = 16;
  constexpr float slant = 0.707F;
  const auto at = [&](float share, float on_u, float on_v) {
    const auto count = static_cast<float>(solid.side().size());
    const float nth = std::min(std::floor(share * count), count - 1);
    const Facet& facet = solid.side()[static_cast<std::size_t>(nth)];
    const ProfilePoint place = facet.at((share * count - nth) * facet.length);
    visit(solid.start + place.along * solid.d + place.radius * (on_u * solid.u + on_v * solid.v));
  };
  const float near_end = solid.eye_along > 0 ? 1 : 0;
  const auto along = [&](bool is_coming, float on_u, float on_v) {
    along_line(solid, spacing, most_on_line, [&](float share) {
      at(is_coming == (near_end == 1) ? share : 1 - share, on_u, on_v);
    });
  };
  along(true, 0, -1);
  for (const glm::vec2 way : {glm::vec2(-slant, -slant), {-1, 0}, {-slant, slant}})
    at(near_end, way.x, way.y);
  along(false, 0, 1);
  along(true, 1, 0);
}

}  // namespace

Speck judge_speck(const Solid& line, const ViewScene& scene, float frame_samples) noexcept {
  constexpr float longest = 0.06F;    // on the screen
  constexpr float least_for_cut = 5;  // samples for each bone, most of which go on its jump
  if (frame_samples >= least_for_cut * static_cast<float>(scene.solids().size()) ||
      line.length * line.scale > longest)
    return Speck::no;
  const Solid* const other = solid_before(point_on(line, 0.5F), line, scene);
  return other == nullptr ? Speck::visible : other->shaped ? Speck::no : Speck::hidden;
}

std::span<const std::uint32_t> solids_before_line(const Solid& line, bool is_outlined,
                                                  const ViewScene& scene,
                                                  std::span<std::uint32_t> room) noexcept {
  constexpr std::size_t least_tests = 8;
  constexpr std::size_t kept = 4;  // of the nearest, for what lies between the rays
  constexpr float ray_spacing = 0.025F;
  constexpr std::size_t most_rays = 48;
  // Tests are shared by length, and cost more on an outline.
  const float shared_tests = is_outlined ? 4096 : 8192;

  // The lines of a mesh lie anywhere in its box.
  if (line.shaped && line.surface->is_sheet) return scene.before(line.box, room);
  const std::size_t tests =
      least_tests +
      static_cast<std::size_t>(shared_tests * saturate(line.length / scene.total_length()));
  if (tests >= room.size()) return scene.before(line.box, room);
  const std::span<const std::uint32_t> nearest = scene.before(line.box, room.first(tests));
  if (nearest.size() < tests) return nearest;

  std::size_t count = kept;
  const Solid* last = nullptr;
  const auto cast = [&](const glm::vec3& point) {
    if (last != nullptr && !last->shaped && meets(*last, point, scene.lens())) return;
    last = solid_before(point, line, scene);
    if (last == nullptr || count == room.size()) return;
    const auto bone = static_cast<std::uint32_t>(scene.bone_of(*last));
    if (std::ranges::count(room.first(count), bone) == 0) room[count++] = bone;
  };
  if (is_outlined) {
    round_outline(line, cast);
  } else {
    along_line(line, ray_spacing, std::min(tests, most_rays),
               [&](float share) { cast(point_on(line, share)); });
  }
  return room.first(count);
}

float probe_widening(const ViewScene& scene) noexcept {
  constexpr float crowded_length = 20;  // on the screen
  constexpr float crowded_bones = 32;   // so that one huge bone is no crowd
  const auto bones = static_cast<float>(scene.solids().size());
  return std::clamp(std::min(scene.total_length() / crowded_length, bones / crowded_bones), 1.0F,
                    3.0F);
}

}  // namespace animac
