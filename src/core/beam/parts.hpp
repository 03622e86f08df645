#pragma once

#include <vector>

#include "core/rig/rig.hpp"

namespace animac {

struct Visit {
  std::size_t bone;
  bool backward;
};

// The bones in file order, each from its start to its end.
std::vector<Visit> written_order(const Rig& rig);

// A rig's parts, in a short round trip. A part is a root, or a bone that stands clear of its
// parent, with all that is attached to it. They come from the rest pose, so no movement changes
// them.
class Parts {
 public:
  explicit Parts(const Rig& rig);

  std::size_t size() const noexcept { return roots_.size(); }
  std::size_t root(std::size_t part) const noexcept { return roots_[part]; }
  std::size_t part_of(std::size_t bone) const noexcept { return part_of_[bone]; }

  // Whether a part has moving limbs, and yet is small on the screen, like a bird in a flock.
  bool is_compact(std::size_t part) const noexcept { return is_compact_[part]; }

  // A bone's parent, or for the first of a part, the first of the part before. It may be itself.
  std::size_t joined_to(std::size_t bone) const noexcept { return joined_to_[bone]; }

  // Whether two bones are one, meet at a joint, or are the first bones of neighbouring parts.
  bool are_joined(std::size_t a, std::size_t b) const noexcept {
    return a == b || joined_to_[a] == b || joined_to_[b] == a;
  }

  // Part by part, and within each out along one limb and back along the next, which halves the long
  // jumps.
  std::span<const Visit> visits() const noexcept { return visits_; }

  // From root to root and back to the first, in the world.
  double rest_length() const noexcept { return rest_length_; }

 private:
  std::vector<std::size_t> roots_;
  std::vector<bool> is_compact_;
  std::vector<std::size_t> part_of_;
  std::vector<std::size_t> joined_to_;
  std::vector<Visit> visits_;
  double rest_length_ = 0;
};

}  // namespace animac
