#pragma once

#include <functional>

#include "load/training/take.hpp"

namespace animac::locomotion {

// Takes the share of a job that is done, and may throw to stop it.
using ProgressCallback = std::function<void(double)>;

// Trains a network on the takes, their mirror images and variations of both. It uses one thread,
// and the result depends only on the arguments. Throws Error.
GaitNetwork learn(std::span<const Take> takes, int steps, std::uint32_t seed,
                  const ProgressCallback& progress);

}  // namespace animac::locomotion
