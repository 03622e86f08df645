#pragma once

#include "core/base/diagnostic.hpp"
#include "load/resources/resources.hpp"
#include "load/training/learning.hpp"

namespace animac::locomotion {

inline constexpr std::size_t max_training_clips = 4096;
inline constexpr int max_training_minutes = 60;
inline constexpr int max_training_steps = 1'000'000;
inline constexpr int default_training_steps = 40'000;
inline constexpr int default_hold_out = 8;

// The usable clips of a folder.
struct TrainingSet {
  std::vector<Take> learned, held_out;
  std::vector<std::string> held_out_names;
  std::vector<Diagnostic> warnings;  // of all that was skipped
};

// Reads the folder's BVH files in order of name, and holds out one in `hold_out`, or none for 0.
// Throws Error if none can be learned from.
TrainingSet read_training_set(Resources& resources, const std::filesystem::path& folder,
                              int hold_out, const ProgressCallback& progress);

}  // namespace animac::locomotion
