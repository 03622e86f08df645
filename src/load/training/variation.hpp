#pragma once

#include "core/motion/locomotion/course.hpp"
#include "core/motion/locomotion/terrain.hpp"
#include "load/training/random.hpp"
#include "load/training/take.hpp"

// A few clips cannot show every speed, turn and slope that a performer will ask for. So their steps
// are taken again along other paths: shorter or longer, down to standing, and over hills.
namespace animac::locomotion {

struct Variation {
  std::size_t first = 0, end = 0;  // the take's frames
  // Its own speed is multiplied by the first, and from a time on is steered to the second.
  double from_pace = 1, to_pace = 1, pace_at_s = 0;
  double turn = 0, turn_at_s = 0, turn_for_s = 0;  // added to its own heading
  double lag_s = 0.4;
  Terrain hills;  // added to its own ground
};

Variation random_variation(const Take& take, Random& random);

// The result runs on past both ends, in frames that are not usable, so its trajectories are whole.
Take varied(const Take& take, const Variation& variation, const BodyPose& standing);

}  // namespace animac::locomotion
