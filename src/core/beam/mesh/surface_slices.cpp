#include "core/beam/mesh/surface_lines.hpp"

#include "core/base/hot.hpp"

namespace animac {

// Puts it at the head of the slice's list.
void SurfaceLines::find_crossing(Index triangle, float height, Index& first) noexcept {
  const Index first_corner = 3 * triangle;
  const auto above = [&](Index i) {
    return mesh_->heights[mesh_->start_of(first_corner + i)] - height;
  };
  const std::array rises{above(0), above(1), above(2), above(0)};
  const auto is_cut = [&](Index side) { return (rises[side] > 0) != (rises[side + 1] > 0); };
  const auto cut_on = [&](Index side) {
    return EdgePoint{first_corner + side, zero_between(rises[side], rises[side + 1])};
  };
  // It cuts two sides or none, and which is hard to predict.
  const Index first_side = is_cut(0) ? 0 : 1;
  if (!is_cut(first_side)) return;
  const std::array cuts{cut_on(first_side), cut_on(is_cut(2) ? 2 : 1)};
  const auto key = [&](EdgePoint cut) { return std::min(cut.edge, mesh_->corners[cut.edge].twin); };
  const Index next = std::exchange(first, static_cast<Index>(crossings_.size()));
  crossings_.append() = {cuts, {key(cuts[0]), key(cuts[1])}, next};
}

// A slice grows across the mesh at rest, so that its end rides on the surface too.
void SurfaceLines::add_crossing(const Crossing& crossing, float growth) noexcept {
  const auto& [cuts, keys, next] = crossing;
  if (growth == 1) return add_segment(cuts[0], keys[0], cuts[1], keys[1]);

  const auto grown = [&](EdgePoint cut) {
    const glm::vec3 at = glm::mix(mesh_->points[mesh_->start_of(cut.edge)],
                                  mesh_->points[mesh_->end_of(cut.edge)], cut.share);
    return growth - (at.x + at.z + 1) / 2;
  };
  Interval part;
  if (!part.keep_positive(grown(cuts[0]), grown(cuts[1]))) return;
  if (part.from == 0 && part.to == 1) return add_segment(cuts[0], keys[0], cuts[1], keys[1]);
  const LinePoint from = point_at(cuts[0], Role::slice), to = point_at(cuts[1], Role::slice);
  clipper_.clip(std::array{from.toward(to, part.from), from.toward(to, part.to)});
}

ANIMAC_HOT void SurfaceLines::find_slices(const MeshDetail& detail, bool between) noexcept {
  if (detail.slice_growth == 0) return;
  constexpr float aside = 0.0013F;  // many meshes have faces at round heights
  constexpr int middle = most_slices / 2;
  const float spacing = detail.slice_spacing;
  const float lowest = aside - spacing * (middle + (between ? 0.5F : 0));
  const auto level_below = [lowest, per_height = 1 / spacing](float height) {
    return static_cast<int>(
        std::min(std::max(0.0F, (height - lowest) * per_height), most_slices - 0.5F));
  };

  std::array<Index, most_slices> firsts{};
  firsts.fill(none);
  crossings_.clear();
  for (const Index triangle : posed_->shown()) {
    const glm::vec2 heights = posed_->packed().height_ranges[triangle];
    const int high = level_below(heights[1]);
    for (int level = level_below(heights[0]) + 1; level <= high && crossings_.room() > 0; ++level) {
      find_crossing(triangle, lowest + spacing * static_cast<float>(level), firsts[level]);
      paced_.after(20);
    }
    paced_.after(4);
  }

  for (int level = 0; level < most_slices; ++level) {
    const float growth = detail.slice_growth * (level % 2 == 0 ? 1 : detail.odd_slice_growth);
    row_ = static_cast<std::uint16_t>(level);
    for (Index i = firsts[level]; i != none; i = crossings_[i].next) {
      add_crossing(crossings_[i], growth);
      paced_.after(15);
    }
    chain_segments(Role::slice);
  }
}

}  // namespace animac
