#pragma once

#include "core/motion/keys/track.hpp"
#include "core/rig/angles.hpp"

namespace animac {

// One set of keys, ready to play.
class Keyframes {
 public:
  Keyframes() = default;
  Keyframes(const Rig& rig, std::vector<Track> tracks);

  const std::vector<Track>& tracks() const noexcept { return tracks_; }
  bool empty() const noexcept { return tracks_.empty(); }
  double last_time() const noexcept { return last_time_; }
  // Every parameter that it animates.
  std::vector<ParamId> ids() const;

  // Blends each parameter toward its keyed value by `weight`.
  void apply(const ParamTable& params, double time, const Cycle& cycle, double weight,
             Values& values) const noexcept;

 private:
  // A bone that takes the shortest arc. Its track is the cumulative angle of rotation.
  struct Arcs {
    std::size_t bone;
    Track turned;
    std::vector<Angles> angles;
  };

  Arcs arcs_of(const Rig& rig, std::size_t bone) const;

  std::vector<Track> tracks_;  // sorted by parameter id
  std::vector<std::size_t> plain_;
  std::vector<Arcs> arcs_;
  double last_time_ = 0;
};

}  // namespace animac
