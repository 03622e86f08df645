#include "load/program/artwork_budget.hpp"

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "core/base/diagnostic.hpp"
#include "core/rig/solid_mesh.hpp"
#include "core/rig/texture.hpp"

namespace animac {
namespace {

std::size_t mesh_bytes(const SolidMesh& mesh) {
  const auto sum = [](const auto&... parts) { return (std::span(parts).size_bytes() + ...); };
  return sum(mesh.points, mesh.skin_weights, mesh.heights, mesh.corners, mesh.normals, mesh.seams,
             mesh.wires, mesh.creases, mesh.crease_points) +
         mesh.shifts.size() * sum(mesh.points) + (mesh.coarser ? mesh_bytes(*mesh.coarser) : 0);
}

}  // namespace

// Mip levels shrink by half an octave on each axis, so they add up to 3.4 times each side.
std::size_t bytes_in(const Texture& texture) {
  const Texture::Level finest = texture.level(INFINITY, INFINITY);
  return sizeof(std::int32_t) * 12 * finest.width * finest.height;
}

std::size_t bytes_in(const LineArt& art) {
  std::size_t bytes = art.solid ? mesh_bytes(*art.solid) : 0;
  for (const LineArt::Level& level : art.levels) {
    bytes += (1 + level.shifts.size()) * std::span(level.points).size_bytes() +
             std::span(level.ends).size_bytes() + std::span(level.skin_weights).size_bytes();
  }
  return bytes;
}

bool ArtworkBudget::count(std::shared_ptr<const void> asset, std::size_t bytes) {
  if (!assets_.insert(std::move(asset)).second) return false;
  bytes_ += bytes;
  if (assets_.size() > max_artworks) {
    throw Error("the rig has too many pictures, drawings and texts",
                fmt::format("keep to at most {} different ones", max_artworks));
  }
  if (bytes_ > max_artwork_bytes) {
    throw Error(fmt::format("the rig's artwork needs over {} MB", max_artwork_bytes >> 20U),
                "use fewer or smaller files");
  }
  return true;
}

}  // namespace animac
