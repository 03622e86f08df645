#pragma once

#include "load/training/take.hpp"

namespace animac::locomotion {

inline constexpr std::size_t half_second_frames = 30;

// Mean distances of the joints from where a take has them, in metres, measured from its root.
struct PredictionErrors {
  double network = 0;
  double filter = 0;         // the same with every weight at 0, which leaves the fixed filter
  double extrapolating = 0;  // if the pose goes on changing as it last did
  double repeating = 0;      // if it stays as it was
};

// Each way of predicting starts from two poses and the phase, and is fed its own results for so
// many frames, along the take's path. Gives nothing if no take is usable for that long.
std::optional<PredictionErrors> prediction_errors(const GaitNetwork& network,
                                                  std::span<const Take> takes, std::size_t frames);

}  // namespace animac::locomotion
