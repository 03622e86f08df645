#include "core/beam/mesh/surface_lines.hpp"

namespace animac {

// A slice grows across the mesh at rest, so that its end rides on the surface too.
void SurfaceLines::add_slice_across(Index first_corner, float height, float growth) noexcept {
  std::array<EdgePoint, 2> cuts{};
  std::size_t count = 0;
  for (Index edge = first_corner; edge < first_corner + 3; ++edge) {
    const float here = mesh_->heights[mesh_->start_of(edge)] - height;
    const float there = mesh_->heights[mesh_->end_of(edge)] - height;
    if ((here > 0) != (there > 0)) cuts[count++] = {edge, zero_between(here, there)};
  }
  if (count < 2) return;
  const auto key = [&](EdgePoint cut) { return std::min(cut.edge, mesh_->corners[cut.edge].twin); };
  if (growth == 1) return add_segment(cuts[0], key(cuts[0]), cuts[1], key(cuts[1]));

  const auto grown = [&](EdgePoint cut) {
    const glm::vec3 at = glm::mix(mesh_->points[mesh_->start_of(cut.edge)],
                                  mesh_->points[mesh_->end_of(cut.edge)], cut.share);
    return growth - (at.x + at.z + 1) / 2;
  };
  Interval part;
  if (!part.keep_positive(grown(cuts[0]), grown(cuts[1]))) return;
  if (part.from == 0 && part.to == 1)
    return add_segment(cuts[0], key(cuts[0]), cuts[1], key(cuts[1]));
  const LinePoint from = point_at(cuts[0], Role::slice), to = point_at(cuts[1], Role::slice);
  clipper_.clip(std::array{from.toward(to, part.from), from.toward(to, part.to)});
}

void SurfaceLines::find_slices(const MeshDetail& detail, bool between) noexcept {
  if (detail.slice_growth == 0) return;
  constexpr float aside = 0.0013F;  // many meshes have faces at round heights
  constexpr int middle = most_slices / 2;
  const float spacing = detail.slice_spacing;
  const float lowest = aside - spacing * (middle + (between ? 0.5F : 0));
  for (std::size_t i = 0; i < mesh_->heights.size(); ++i)
    levels_[i] = static_cast<int>(
        std::clamp((mesh_->heights[i] - lowest) / spacing, 0.0F, most_slices - 0.5F));

  std::array<Index, most_slices> firsts{};
  firsts.fill(none);
  crossings_.clear();
  for (Index first = 0; first < mesh_->corners.size(); first += 3) {
    const SolidMesh::Corner* const corner = &mesh_->corners[first];
    const auto [low, high] =
        std::minmax({levels_[corner[0].point], levels_[corner[1].point], levels_[corner[2].point]});
    if (low == high || (skips_backs_ && corner->is_closed &&
                        std::max({posed_->facing(first), posed_->facing(first + 1),
                                  posed_->facing(first + 2)}) < 0))
      continue;
    for (int level = low + 1; level <= high && crossings_.room() > 0; ++level) {
      const Index next = std::exchange(firsts[level], static_cast<Index>(crossings_.size()));
      crossings_.push_back({first, next});
    }
  }

  for (int level = 0; level < most_slices; ++level) {
    const float growth = detail.slice_growth * (level % 2 == 0 ? 1 : detail.odd_slice_growth);
    row_ = static_cast<std::uint16_t>(level);
    for (Index i = firsts[level]; i != none; i = crossings_[i].next)
      add_slice_across(crossings_[i].first_corner, lowest + spacing * static_cast<float>(level),
                       growth);
    chain_segments(Role::slice);
  }
}

}  // namespace animac
