#pragma once

#include <span>

#include "core/motion/live/tracked_pose.hpp"
#include "core/rig/rig.hpp"

namespace animac {

// Stands for the name of a blend value, whatever its letter case and punctuation.
std::uint32_t face_key(std::string_view name);
// The same for the other side of the face: Blink_R for Blink_L.
std::uint32_t twin_face_key(std::string_view name);

// Joins a tracker's blend values to a figure's blends, and to its warps named mouth, eyes and
// brows.
class FaceMap {
 public:
  // The figure's names all start with `prefix`.
  FaceMap(const Rig& rig, std::string_view prefix);

  // Changes only what the tracker has a value for.
  void apply(std::span<const TrackedPose::FaceValue> face, double weight, Values& values) noexcept;

 private:
  struct Target {
    std::uint32_t key;
    ParamId id;
    float least, most;
    float sum = 0;
    bool is_heard = false;
  };
  struct Link {
    std::uint32_t key;
    std::size_t target;
    float gain;
  };

  void link_expressions();

  std::vector<Target> targets_;
  std::vector<Link> links_;  // in order of key
};

}  // namespace animac
