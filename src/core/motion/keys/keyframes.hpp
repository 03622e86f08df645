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
  // All that it moves.
  std::vector<ParamId> ids() const;

  // Moves each value so much of the way to the keys' own.
  void apply(const ParamTable& params, double time, const Cycle& cycle, double weight,
             Values& values) const noexcept;

 private:
  // A bone that takes the shortest arc. Its track is the angle that it has turned through.
  struct Arcs {
    std::size_t bone;
    Track turned;
    std::vector<Angles> angles;
  };

  Arcs arcs_of(const Rig& rig, std::size_t bone) const;

  std::vector<Track> tracks_;  // in order of their values
  std::vector<std::size_t> plain_;
  std::vector<Arcs> arcs_;
  double last_time_ = 0;
};

}  // namespace animac
