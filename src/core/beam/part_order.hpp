#pragma once

#include "core/beam/drawing.hpp"
#include "core/beam/key_sorter.hpp"
#include "core/beam/parts.hpp"

namespace animac {

// The order of the parts in one frame. A part that leapt to another place in the frame would blink,
// so they are sorted by a key that is continuous in the pose, and only neighbours change places.
// While the rest pose's round trip is still short, the key is a part's place in that. As the parts
// mingle, as a flock's do, it becomes their bearing from the middle of them all.
class PartOrder {
 public:
  // `scene` must outlive this.
  PartOrder(const Rig& rig, const ViewScene& scene, std::size_t max_chains);

  // Call once the scene is set.
  void update(Yield yield) noexcept;

  // Sorts chains by their parts, and keeps their order within each.
  void arrange(std::span<Chain> chains, Yield yield) noexcept;

  const Parts& parts() const noexcept { return parts_; }

  // Whether the parts have so mingled that their order at rest says nothing.
  bool are_mingled() const noexcept { return mingling_ == 1; }

 private:
  const ViewScene& scene_;
  Parts parts_;
  float mingling_ = 0;
  std::vector<glm::vec2> spots_;  // of the roots, on the screen
  KeySorter sorter_;
  std::vector<std::size_t> starts_;  // of each part's chains
  BoundedVector<Chain> unsorted_;
};

}  // namespace animac
