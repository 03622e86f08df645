#pragma once

#include <string>

#include "load/training/training_set.hpp"

namespace animac {

struct TrainingRequest {
  std::string folder, output;
  bool overwrite = false;
  int seed = 1;
  int steps = locomotion::default_training_steps;
  int hold_out = locomotion::default_hold_out;
};

// Trains a network on a folder of clips, and writes it whole or not at all. `warn` hears of what
// was skipped before the training starts. Returns a report for the user. Throws Error.
std::string train_network(const TrainingRequest& request,
                          const locomotion::ProgressCallback& progress,
                          const std::function<void(std::span<const Diagnostic>)>& warn);

}  // namespace animac
