#include "core/beam/part_order.hpp"

#include <glm/geometric.hpp>

#include "core/base/paced_yield.hpp"

namespace animac {
namespace {

// From 0 to 1 round the middle. It runs back within a narrow wedge rather than at a line, and is a
// half at the middle itself, so that it has no step anywhere.
float bearing_key(const glm::vec2& offset, float mean_radius) noexcept {
  constexpr float wedge = 0.05F;  // of a turn
  constexpr float core = 0.3F;    // of the mean radius
  const float turn = std::atan2(offset.x, offset.y) / two_pi;
  const float key = std::min(std::abs(turn) / (1 - wedge), (0.5F - std::abs(turn)) / wedge);
  return 0.5F + std::copysign(key, turn) * saturate(glm::length(offset) / (core * mean_radius));
}

}  // namespace

PartOrder::PartOrder(const Rig& rig, const ViewScene& scene, std::size_t max_chains)
    : scene_(scene),
      parts_(rig),
      spots_(parts_.size()),
      sorter_(parts_.size()),
      starts_(parts_.size()),
      unsorted_(max_chains) {}

void PartOrder::update(Yield yield) noexcept {
  PacedYield paced(yield);
  const std::size_t count = parts_.size();
  mingling_ = 0;
  if (count < 4) return;  // there is only one way round

  const auto position = [&](std::size_t i) {
    return scene_.posed()[parts_.root(i)].start.position;
  };
  double length = 0;
  for (std::size_t i = 0, before = count - 1; i < count; before = i++) {
    length += glm::distance(position(before), position(i));
    paced.after(6);
  }
  const float stretched =
      smoothstep(static_cast<float>(length / (parts_.rest_length() + 1e-3)) - 2);
  if (stretched == 0) return;

  const auto number = static_cast<float>(count);
  glm::vec2 middle(0);
  for (std::size_t i = 0; i < count; ++i) {
    const Solid& root = scene_.solids()[parts_.root(i)];
    spots_[i] =
        root.exists ? glm::clamp(scene_.lens().project(root.start), -2.0F, 2.0F) : glm::vec2(0);
    middle += spots_[i] / number;
    paced.after(6);
  }
  float by_rest = 0;
  float radius = 1e-6F;
  for (std::size_t i = 0, before = count - 1; i < count; before = i++) {
    by_rest += glm::distance(spots_[before], spots_[i]);
    radius += glm::distance(spots_[i], middle) / number;
    paced.after(4);
  }
  // About how far it is round parts that are spread evenly over a disc, in and out as well as
  // round.
  const float by_bearing = radius * (two_pi + 0.38F * number);
  mingling_ = stretched * smoothstep((by_rest / by_bearing - 0.7F) / 0.3F);

  sorter_.clear();
  for (std::size_t i = 0; i < count; ++i) {
    const float bearing = bearing_key(spots_[i] - middle, radius);
    sorter_.add(i, KeySorter::key_of(mix(static_cast<float>(i) / number, bearing, mingling_)));
    paced.after(30);
  }
  sorter_.sort(yield);
}

void PartOrder::arrange(std::span<Chain> chains, Yield yield) noexcept {
  PacedYield paced(yield);
  const auto part_of = [&](const Chain& chain) {
    paced.after(5);
    return parts_.part_of(scene_.bone_of(*chain.solid));
  };
  if (mingling_ == 0 && std::ranges::is_sorted(chains, {}, part_of)) return;

  unsorted_.clear();
  std::ranges::fill(starts_, 0);
  for (const Chain& chain : chains) {
    unsorted_.push_back(chain);
    ++starts_[part_of(chain)];
  }
  std::size_t total = 0;
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    const std::size_t part = mingling_ > 0 ? sorter_.entries()[i].item : i;
    const std::size_t size = std::exchange(starts_[part], total);
    total += size;
  }
  for (const Chain& chain : unsorted_) chains[starts_[part_of(chain)]++] = chain;
}

}  // namespace animac
